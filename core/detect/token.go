package detect

import "strings"

// maxShapedToken bounds the tokens that are known by shape alone. Longer ones are data.
const maxShapedToken = 200

// objectPrefixes start the ids of APIs' objects, which look like keys and open nothing.
var objectPrefixes = wordSet(`call toolu srvtoolu mcptoolu msg msgbatch req resp rs fc run step asst thread file vs batch
	evt cs pi ch cus sub acct price prod user org proj sess id pk pub cache hash sha test func`)

// shapedToken finds the keys that have no listed prefix, given a digit at i within one.
func (s *scanner) shapedToken(i int) {
	if i < s.done.shape {
		return
	}
	start := s.runBack(i, urlSafe, maxLocalPart)
	end := s.run(i, urlSafe, maxShapedToken)
	s.done.shape = end
	if end-start < 5 || s.is(start-1, urlSafe) || s.is(end, urlSafe) {
		return
	}
	if s.afterEscape(start+1) && start < i {
		start++
	}
	token, rule := s.text[start:end], ""
	switch next := s.at(end); {
	case next == ':' && s.has(end, ":AA") && only(strings.TrimPrefix(token, "bot"), digit):
		if stop := s.run(end+1, urlSafe, 40); stop-end > 33 {
			end, rule = stop, "telegram"
		}
	case next == '~' && len(token) == 5 && strings.HasSuffix(token, "Q"):
		stop := end
		for stop < end+36 && (s.is(stop, urlSafe|dot) || s.at(stop) == '~') {
			stop++
		}
		if stop-end >= 32 {
			end, rule = stop, "azure"
		}
	case next == '.' && s.has(end, ".atlasv1."):
		end, rule = s.run(end+len(".atlasv1."), urlSafe, maxShapedToken), "terraform"
	case next == '!' && strings.HasPrefix(token, "00D") && len(token) == 15:
		if stop := s.run(end+1, wordByte|dot, maxShapedToken); stop-end > 60 {
			end, rule = stop, "salesforce"
		}
	case len(token) < 23:
	case len(token) == 40 && strings.HasSuffix(token, "NRAL"):
		rule = "new-relic"
	case next == '.' && len(token) <= 28 && oneOf(token[0], "MNO") && s.run(end+1, urlSafe, 8) == end+7 && s.at(end+7) == '.':
		if stop := s.run(end+8, urlSafe, 48); stop-end >= 8+27 {
			end, rule = stop, "discord"
		}
	case len(token) == 34 && only(token[2:], hex) && (token[:2] == "SK" || token[:2] == "AC" && !only(token, digit|upper)):
		rule = "twilio"
	case len(token) >= 36 && len(token) <= 37 && token[32:35] == "-us" && only(token[35:], digit) && only(token[:32], alnum):
		rule = "mailchimp"
	case len(token) >= 52 && strings.Contains(token, "JQQJ99"):
		rule = "azure"
	case !oneOf(next, "+/") && !s.insideBlob(start) && isPrefixedKey(token):
		rule = "prefixed-key"
	}
	if rule != "" && !isFiller(s.text[start:end]) {
		s.report(start, end, Secret, rule)
		s.done.shape, s.done.number = end, end
	}
}

// isPrefixedKey knows the form that most new keys take: a short name, an underscore and much randomness.
func isPrefixedKey(token string) bool {
	prefix, body, _ := strings.Cut(token, "_")
	return len(prefix) >= 2 && len(prefix) <= 8 && only(prefix, lower) && !objectPrefixes[prefix] && !containsFold(body, "example") &&
		longestRun(body) >= 32 &&
		classesOf(body)&alnum == alnum && wordShare(body) < 0.35
}

// webToken finds a JSON Web Token: a header and two more parts, or four when encrypted.
func (s *scanner) webToken(start, _ int) {
	if start < s.done.token || !s.has(start, "eyJ") || !s.startsWord(start) {
		return
	}
	end, parts := s.run(start, urlSafe, maxValue), 1
	header := end - start
	for ; parts < 5 && s.at(end) == '.'; parts++ {
		next := s.run(end+1, urlSafe, maxValue)
		if next == end+1 && (parts > 1 || s.at(next) != '.') || parts > 2 && next-end < 12 {
			break
		}
		end = next
	}
	if header >= 12 && parts > 1 && end-start-header >= 10 {
		s.report(start, end, Secret, "jwt")
	}
	s.done.token = end
}

// webKeyWindow is how far after its type the private parts of a JSON Web Key are looked for.
const webKeyWindow = 8 << 10

// webKey finds the private members of the JSON Web Key whose "kty" ends at i.
func (s *scanner) webKey(_, i int) {
	if i < s.done.block {
		return
	}
	for stop := i + webKeyWindow; i < stop && !s.ended(i) && s.at(i) != '}'; i++ {
		if name := s.skipAny(i, `"d"`, `"k"`, `"p"`, `"q"`, `"dp"`, `"dq"`, `"qi"`); name > i {
			start := s.skipAny(name, `:"`, `: "`, ` : "`)
			if end := s.run(start, urlSafe, webKeyWindow); end-start >= 20 {
				s.report(start, end, Secret, "jwk")
			}
		}
	}
	s.done.block = i
}
