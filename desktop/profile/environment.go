package profile

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tunic/core/base/fault"
)

// The environment variables. Those that are set win over file and keychain.
const (
	EnvHome        = "TUNIC_HOME"
	EnvLocalKey    = "TUNIC_API_KEY"
	EnvInvite      = "TUNIC_INVITE"
	EnvExitKey     = "TUNIC_EXIT_KEY"
	EnvProviderURL = "TUNIC_PROVIDER_URL"
	EnvProviderKey = "TUNIC_PROVIDER_KEY"
	EnvOwnLogin    = "TUNIC_OWN_LOGIN"
)

// EnvironmentName is the name of the profile that the environment describes.
const EnvironmentName = "environment"

// environmentEntry stands where that profile would name a keychain entry.
const environmentEntry = "environment"

// InEnvironment reports whether the environment overrides the active profile.
func InEnvironment() bool {
	return env(EnvInvite) != "" || env(EnvExitKey) != "" || env(EnvProviderURL) != ""
}

func fromEnvironment() (c Connection, set bool, err error) {
	invite, exitKey, provider := env(EnvInvite), env(EnvExitKey), env(EnvProviderURL)
	ownLogin, badSwitch := strconv.ParseBool(cmp.Or(strings.ToLower(env(EnvOwnLogin)), "0"))
	anonymous, err := anonymousFromEnvironment()
	switch {
	case err != nil:
	case badSwitch != nil:
		err = errors.New(EnvOwnLogin + " is not 1 or 0")
	case ownLogin && provider == "":
		err = fault.WithRemedy(errors.New(EnvOwnLogin+" is set without "+EnvProviderURL),
			"A login goes only to a provider that you name, and never to a relay. For a stored profile, use `tunic direct URL --own-login`.")
	case !InEnvironment():
		return c, false, nil
	case invite == "" && exitKey == "":
		c, err = DirectTo(EnvironmentName, Provider{BaseURL: provider, OwnLogin: ownLogin}, ProviderSecrets{Key: env(EnvProviderKey)})
	case provider != "":
		err = fault.WithRemedy(errors.New("both a relay and "+EnvProviderURL+" are set"), "Unset one of them.")
	case invite == "" || exitKey == "":
		err = fault.WithRemedy(errors.New("only one of "+EnvInvite+" and "+EnvExitKey+" is set"),
			"Set both: the invite comes from the relay's operator, the exit key from the exit's.")
	default:
		c, err = Join(EnvironmentName, invite, exitKey, anonymous)
	}
	if err != nil {
		return Connection{}, true, fmt.Errorf("in the environment: %w", err)
	}
	if c.Entry != "" { // so that every process makes the same profile of it
		c.Entry, c.secrets = environmentEntry, map[string]string{environmentEntry: c.secrets[c.Entry]}
	}
	return c, true, nil
}
