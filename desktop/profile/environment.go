package profile

import (
	"errors"
	"fmt"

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
)

// EnvironmentName is the name of the profile that the environment describes.
const EnvironmentName = "environment"

// InEnvironment reports whether the environment overrides the active profile.
func InEnvironment() bool {
	return env(EnvInvite) != "" || env(EnvExitKey) != "" || env(EnvProviderURL) != ""
}

func fromEnvironment() (c Connection, set bool, err error) {
	invite, exitKey, provider := env(EnvInvite), env(EnvExitKey), env(EnvProviderURL)
	switch {
	case !InEnvironment():
		return c, false, nil
	case invite == "" && exitKey == "":
		c, err = Direct(EnvironmentName, provider, env(EnvProviderKey), "")
	case provider != "":
		err = fault.WithRemedy(errors.New("both a relay and "+EnvProviderURL+" are set"), "Unset one of them.")
	case invite == "" || exitKey == "":
		err = fault.WithRemedy(errors.New("only one of "+EnvInvite+" and "+EnvExitKey+" is set"),
			"Set both: the invite comes from the relay's operator, the exit key from the exit's.")
	default:
		c, err = Private(EnvironmentName, invite, exitKey)
	}
	if err != nil {
		err = fmt.Errorf("in the environment: %w", err)
	}
	return c, true, err
}
