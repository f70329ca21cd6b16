package secret

import (
	"strconv"
	"strings"
	"sync"

	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/scan"
)

// vendorFormats lists, per rule, the least length that follows the prefix and then the
// prefixes. A length that ends in "." allows dots in the key, "/" the signs of base64, "$"
// those of crypt, and "!" says that the length is exact and the key holds letters and digits only.
const vendorFormats = `
aws 16! AKIA ASIA ABIA ACCA
aws 16! A3T1 A3T2 A3T3 A3T4 A3T5 A3T6 A3T7 A3T8 A3T9
aws 100/ ABSK bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz
amazon 30. amzn.mws. amzn1.oa2-cs. Atza| Atzr|
alibaba 12 LTAI
tencent 32! AKID
google 30 AIza
google 24 GOCSPX-
google 30. ya29. 1//0 AQ.Ab
openai-style 20 sk- sk_ ak- sk-proj- sk-svcacct- sk-admin- sk-or-v1- sk-ant-
openai-style 20 sk-ant-api03- sk-ant-admin01- sk-ant-oat01- sk-ant-ort01- sk-ant-sid01-
github 30. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_
gitlab 20. glpat- gldt- glrt- glptt- glft- glcbt- glimt- gloas- glsoat- glagent- glffct- GR1348941
slack 10 xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- xoxe.xoxp- xoxe.xoxb-
webhook 24/ hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ discord.com/api/webhooks/
webhook 24/ discordapp.com/api/webhooks/ /bot/v2/hook/ hooks.zapier.com/hooks/catch/
stripe 16 sk_live_ sk_test_ rk_live_ rk_test_ whsec_
square 22 sq0atp- sq0csp- sq0idp-
square-or-meta 56 EAA
paypal 40$ access_token$production$ access_token$sandbox$
shopify 32 shpat_ shpca_ shppa_ shpss_
sendgrid 40. SG.
brevo 60 xkeysib- xsmtpsib-
mailgun 32! key-
npm 36 npm_
pypi 50 pypi-AgE
nuget 43! oy2
rubygems 48 rubygems_
clojars 60 CLOJARS_
docker 24 dckr_pat_ dckr_oat_ SWMTKN-1- SWMKEY-1-
jfrog 40 AKCp cmVmdGtu
hugging-face 30 hf_ api_org_
model-provider 30 gsk_ xai- pplx- r8_ nvapi- csk- tvly- pcsk_ lsv2_pt_ lsv2_sk_ jina_ tgp_v1_ wandb_v1_
digitalocean 60 dop_v1_ doo_v1_ dor_v1_
cloudflare 40 cfat_ cfut_ cfk_
heroku 36 HRKU-
fly 40/ fo1_ fm1a_ fm1r_ fm2_
netlify 36 nfp_
vercel 24 vcp_ vck_ vercel_blob_rw_
supabase 22 sbp_ sb_secret_
planetscale 32. pscale_tkn_ pscale_pw_ pscale_oauth_
databricks 32 dapi
vault 24. hvs. hvb. hvr.
doppler 40. dp.pt. dp.st. dp.sa. dp.ct. dp.scim.
pulumi 40! pul-
1password 60/ ops_eyJ
age 58! AGE-SECRET-KEY-1
tailscale 24 tskey-
atlassian 28/ ATATT ATCTT ATBB BBDC-
linear 40 lin_api_ lin_oauth_
notion 40 ntn_
figma 36 figd_
postman 50 PMAK- PMAT-
grafana 32/ glc_ glsa_ eyJrIjoi
sentry 40/ sntrys_ sntryu_ sntrya_
new-relic 19 NRAK- NRAA- NRII- NRIQ- NRRA- NRJS- NRBR-
dynatrace 60. dt0c01. dt0s01. dt0s02. dt0s08. dt0s16.
sonar 40! squ_ sqp_ sqa_
posthog 36 phx_ phs_
circleci 40 CCIPAT_ CCIPRJ_
buildkite 40 bkua_
dropbox 100. sl.
airtable 40. pat
openshift 43 sha256~
duffel 40 duffel_live_ duffel_test_
easypost 54! EZAK EZTK
flutterwave 32 FLWSECK- FLWSECK_TEST-
razorpay 14! rzp_live_
shippo 40! shippo_live_ shippo_test_
salesforce 60. 3MVG 5Aep861
yandex 35 AQVN y0_
encoded-private-key 100/ MIIEvQIBAD MIIEvgIBAD MIIEvAIBAD MIIEvwIBAD MIIEpAIBAAKC MIIEowIBAAKC MIIEogIBAAKC MIIEpQIBAAKC
encoded-private-key 100/ MIIJKAIBAAKC MIIJKQIBAAKC MIIJQgIBAD MIIJQwIBAD MIICXAIBAAKB MIICXQIBAAKB MIICXgIBAAKB
encoded-private-key 40/ MIGHAgEAMBMG MHcCAQEEI MC4CAQAwBQYDK2V b3BlbnNzaC1rZXktdjE
encoded-private-key 60/ LS0tLS1CRUdJTiBSU0EgUFJJVkFURS LS0tLS1CRUdJTiBQUklWQVRFIE LS0tLS1CRUdJTiBFQyBQUklWQVRF LS0tLS1CRUdJTiBPUEVOU1NI
password-hash 20$ $2a$ $2b$ $2y$ $6$ $5$ $y$ $apr1$ $argon2id$ $argon2i$ pbkdf2_sha256$`

// vendor is one format of key, known by its prefix.
type vendor struct {
	rule, prefix string
	length       int
	exact        bool
	body         ascii.Class
	signs        string // further bytes of the body
}

var vendors = sync.OnceValue(func() (all []vendor) {
	for line := range strings.Lines(strings.TrimSpace(vendorFormats)) {
		fields := strings.Fields(line)
		v := vendor{rule: fields[0], body: ascii.URLSafe}
		length := strings.TrimRight(fields[1], "./!$")
		v.length, _ = strconv.Atoi(length) // A test reads every line.
		switch fields[1][len(length):] {
		case ".":
			v.signs = "."
		case "$":
			v.signs = ".$/,=+"
		case "/":
			v.body |= ascii.Base64Sign
		case "!":
			v.body, v.exact = ascii.Alnum, true
		}
		for _, v.prefix = range fields[2:] {
			all = append(all, v)
		}
	}
	return all
})

func (v vendor) find(s *scan.Scanner, start, body int) {
	if start < s.Done.Token || !s.Has(start, v.prefix) || ascii.Classes[v.prefix[0]]&ascii.Alnum != 0 && !s.StartsWord(start) {
		return
	}
	if len(v.prefix) <= 4 && insideBlob(s, start) {
		return
	}
	limit := scan.MaxValue
	if v.exact {
		limit = v.length + 1
	}
	end := s.Run(body, v.body, limit)
	for end-body < limit && ascii.OneOf(s.At(end), v.signs) && (s.Is(end+1, v.body) || ascii.OneOf(s.At(end+1), v.signs) && v.signs != ".") {
		end = s.Run(end+1, v.body, limit-(end-body))
	}
	key := s.Text[body:end]
	if len(key) > scan.MaxLocalPart {
		s.Done.Token = end
	}
	if len(key) < v.length || v.exact && len(key) > v.length || isFiller(key) {
		return
	}
	switch {
	case v.rule != "aws" && s.Follows(end, "example"), len(key) > 20 && ascii.Only(key, ascii.Digit):
		return
	case v.rule == "aws" && v.exact:
		if !ascii.Only(key, ascii.Upper|ascii.Digit) {
			return
		}
	case v.rule == "airtable":
		if len(key) != 79 || key[14] != '.' {
			return
		}
	case v.prefix == "sk_" && longestRun(key) < 16, // OpenSSL's sk_X509_NAME_pop_free
		len(v.prefix) <= 4 && !isRandom(key) && (ascii.ClassesOf(key)&ascii.Digit == 0 || longestRun(key) < 16):
		return // a short prefix also starts names: sk-learn-compatible-estimators
	}
	if v.rule == "webhook" {
		start = body
	}
	s.Report(start, end, scan.Secret, v.rule)
	s.Done.Token = end
	if length := pairedSecrets[v.prefix]; length > 0 {
		pairedSecret(s, end, length)
	}
}

// pairedSecrets gives the length of the secret, itself without a prefix, that goes with a kind of key id.
var pairedSecrets = map[string]int{"AKIA": 40, "ASIA": 40, "LTAI": 30, "AKID": 32}

// pairedSecret finds a random word of the given length soon after i, as in a credentials.csv.
func pairedSecret(s *scan.Scanner, i, length int) {
	for stop := i + scan.MaxName; i < stop && !s.Ended(i); i++ {
		start := i
		for s.Is(i, ascii.Base64Std) && s.At(i) != '=' && i-start <= length {
			i++
		}
		if key := s.Text[start:i]; len(key) == length && ascii.ClassesOf(key)&ascii.Letter == ascii.Letter && isRandom(key) {
			s.Report(start, i, scan.Secret, "paired-secret")
			return
		}
	}
}

// insideBlob reports whether i is in the middle of base64 text, where any short prefix turns up by chance.
func insideBlob(s *scan.Scanner, i int) bool {
	if !ascii.OneOf(s.At(i-1), "+/-_") {
		return false
	}
	before := s.Text[s.RunBack(i, ascii.Base64Std|ascii.URLSafe, 32):i]
	return len(before) == 32 && ascii.ClassesOf(before)&(ascii.Upper|ascii.Lower) == ascii.Upper|ascii.Lower && isRandom(before)
}
