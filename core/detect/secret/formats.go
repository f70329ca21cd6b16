package secret

import "tunic/core/base/ascii"

// alphabet is what a key is made of after its prefix.
type alphabet struct {
	class ascii.Class
	signs string // further bytes, which do not end a key
}

var (
	alnum   = alphabet{class: ascii.Alnum}
	urlSafe = alphabet{class: ascii.URLSafe}
	base64  = alphabet{class: ascii.URLSafe | ascii.Base64Sign}
	dotted  = alphabet{ascii.URLSafe, "."}
	colons  = alphabet{ascii.URLSafe, ":"}
	crypt   = alphabet{ascii.URLSafe, ".$/,=+"}
	webhook = alphabet{ascii.URLSafe, "/@"}
)

// format is a kind of key that is known by its prefix.
type format struct {
	rule string
	alphabet
	length   int    // the least that follows the prefix
	exact    bool   // and the most
	prefixes string // with spaces between them
}

var formats = []format{
	{rule: "1password", alphabet: base64, length: 60, prefixes: "ops_eyJ"},
	{rule: "1password", alphabet: urlSafe, length: 36, prefixes: "A3-"},
	{rule: "adafruit", alphabet: alnum, length: 28, exact: true, prefixes: "aio_"},
	{rule: "adobe", alphabet: urlSafe, length: 32, prefixes: "p8e-"},
	{rule: "age", alphabet: alnum, length: 58, exact: true, prefixes: "AGE-SECRET-KEY-1"},
	{rule: "airtable", alphabet: dotted, length: 79, exact: true, prefixes: "pat"},
	{rule: "aiven", alphabet: urlSafe, length: 16, prefixes: "AVNS_"},
	{rule: "alibaba", alphabet: urlSafe, length: 12, prefixes: "LTAI"},
	{rule: "amazon", alphabet: dotted, length: 30, prefixes: "amzn.mws. amzn1.oa2-cs. Atza| Atzr|"},
	{rule: "astra", alphabet: colons, length: 80, prefixes: "AstraCS:"},
	{rule: "atlassian", alphabet: base64, length: 28, prefixes: "ATATT ATCTT ATBB BBDC-"},
	{rule: "aws", alphabet: alnum, length: 16, exact: true, prefixes: "AKIA ASIA ABIA ACCA A3T1 A3T2 A3T3 A3T4 A3T5 A3T6 A3T7 A3T8 A3T9"},
	{rule: "aws", alphabet: base64, length: 100, prefixes: "ABSK bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz"},
	{rule: "axiom", alphabet: urlSafe, length: 36, prefixes: "xaat- xapt-"},
	{rule: "brevo", alphabet: urlSafe, length: 60, prefixes: "xkeysib- xsmtpsib-"},
	{rule: "buildkite", alphabet: urlSafe, length: 40, prefixes: "bkua_"},
	{rule: "circleci", alphabet: urlSafe, length: 40, prefixes: "CCIPAT_ CCIPRJ_"},
	{rule: "clojars", alphabet: urlSafe, length: 60, prefixes: "CLOJARS_"},
	{rule: "cloudflare", alphabet: urlSafe, length: 40, prefixes: "cfat_ cfut_ cfk_"},
	{rule: "cloudflare", alphabet: urlSafe, length: 160, prefixes: "v1.0-"},
	{rule: "cockroach", alphabet: urlSafe, length: 40, prefixes: "CCDB1_"},
	{rule: "confluent", alphabet: base64, length: 60, prefixes: "cflt"},
	{rule: "contentful", alphabet: urlSafe, length: 40, prefixes: "CFPAT-"},
	{rule: "crates-io", alphabet: alnum, length: 32, exact: true, prefixes: "cio"},
	{rule: "cursor", alphabet: alnum, length: 64, exact: true, prefixes: "key_"},
	{rule: "cursor", alphabet: urlSafe, length: 40, prefixes: "crsr_"},
	{rule: "databricks", alphabet: urlSafe, length: 32, prefixes: "dapi"},
	{rule: "defined", alphabet: urlSafe, length: 50, prefixes: "dnkey-"},
	{rule: "deno", alphabet: urlSafe, length: 36, prefixes: "ddp_ ddo_"},
	{rule: "digitalocean", alphabet: urlSafe, length: 60, prefixes: "dop_v1_ doo_v1_ dor_v1_"},
	{rule: "docker", alphabet: urlSafe, length: 24, prefixes: "dckr_pat_ dckr_oat_ SWMTKN-1- SWMKEY-1-"},
	{rule: "doppler", alphabet: dotted, length: 40, prefixes: "dp.pt. dp.st. dp.sa. dp.ct. dp.scim."},
	{rule: "dropbox", alphabet: dotted, length: 100, prefixes: "sl."},
	{rule: "duffel", alphabet: urlSafe, length: 40, prefixes: "duffel_live_ duffel_test_"},
	{rule: "dynatrace", alphabet: dotted, length: 60, prefixes: "dt0c01. dt0s01. dt0s02. dt0s08. dt0s16."},
	{rule: "easypost", alphabet: alnum, length: 54, exact: true, prefixes: "EZAK EZTK"},
	{rule: "encoded-private-key", alphabet: base64, length: 100, prefixes: `MIIEvQIBAD MIIEvgIBAD MIIEvAIBAD MIIEvwIBAD MIIEpAIBAAKC MIIEowIBAAKC
		MIIEogIBAAKC MIIEpQIBAAKC MIIJKAIBAAKC MIIJKQIBAAKC MIIJQgIBAD MIIJQwIBAD
		MIICXAIBAAKB MIICXQIBAAKB MIICXgIBAAKB`},
	{rule: "encoded-private-key", alphabet: base64, length: 40, prefixes: "MIGHAgEAMBMG MHcCAQEEI MC4CAQAwBQYDK2V b3BlbnNzaC1rZXktdjE"},
	{rule: "encoded-private-key", alphabet: base64, length: 60, prefixes: `LS0tLS1CRUdJTiBSU0EgUFJJVkFURS LS0tLS1CRUdJTiBQUklWQVRFIE
		LS0tLS1CRUdJTiBFQyBQUklWQVRF LS0tLS1CRUdJTiBPUEVOU1NI`},
	{rule: "figma", alphabet: urlSafe, length: 36, prefixes: "figd_"},
	{rule: "flutterwave", alphabet: urlSafe, length: 32, prefixes: "FLWSECK- FLWSECK_TEST-"},
	{rule: "fly", alphabet: base64, length: 40, prefixes: "fo1_ fm1a_ fm1r_ fm2_"},
	{rule: "frame-io", alphabet: base64, length: 64, prefixes: "fio-u-"},
	{rule: "github", alphabet: dotted, length: 30, prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_"},
	{rule: "gitlab", alphabet: dotted, length: 20, prefixes: `glpat- gldt- glrt- glptt- glft- glcbt- glimt- gloas- glsoat- glagent- glffct-
		glrtr- GR1348941`},
	{rule: "google", alphabet: urlSafe, length: 30, prefixes: "AIza"},
	{rule: "google", alphabet: urlSafe, length: 24, prefixes: "GOCSPX-"},
	{rule: "google", alphabet: dotted, length: 30, prefixes: "ya29. 1//0 AQ.Ab"},
	{rule: "grafana", alphabet: base64, length: 32, prefixes: "glc_ glsa_ eyJrIjoi"},
	{rule: "harness", alphabet: dotted, length: 60, prefixes: "pat. sat."},
	{rule: "heroku", alphabet: urlSafe, length: 36, prefixes: "HRKU-"},
	{rule: "honeycomb", alphabet: urlSafe, length: 50, prefixes: "hcaik_ hcxik_ hcbik_"},
	{rule: "hubspot", alphabet: urlSafe, length: 36, prefixes: "pat-na1- pat-na2- pat-eu1-"},
	{rule: "hugging-face", alphabet: urlSafe, length: 30, prefixes: "hf_ api_org_"},
	{rule: "infracost", alphabet: alnum, length: 32, exact: true, prefixes: "ico-"},
	{rule: "intra42", alphabet: alnum, length: 64, exact: true, prefixes: "s-s4t2ud- s-s4t2af-"},
	{rule: "jfrog", alphabet: urlSafe, length: 40, prefixes: "AKCp cmVmdGtu"},
	{rule: "linear", alphabet: urlSafe, length: 40, prefixes: "lin_api_ lin_oauth_"},
	{rule: "mailersend", alphabet: dotted, length: 60, prefixes: "mlsn."},
	{rule: "mailgun", alphabet: alnum, length: 32, exact: true, prefixes: "key-"},
	{rule: "mapbox", alphabet: dotted, length: 60, prefixes: "sk.eyJ tk.eyJ"},
	{rule: "mercado-pago", alphabet: urlSafe, length: 60, prefixes: "APP_USR-"},
	{rule: "model-provider", alphabet: urlSafe, length: 30, prefixes: `gsk_ xai- pplx- r8_ nvapi- csk- tvly- pcsk_ lsv2_pt_ lsv2_sk_ jina_ tgp_v1_
		wandb_v1_`},
	{rule: "model-provider", alphabet: urlSafe, length: 24, prefixes: "fw_ fc- pa- e2b_ rpa_ esecret_ KGAT_ apify_api_ sk_car_ llx- as-"},
	{rule: "mongodb", alphabet: urlSafe, length: 36, prefixes: "mdb_sa_sk_"},
	{rule: "neon", alphabet: urlSafe, length: 40, prefixes: "napi_"},
	{rule: "neon", alphabet: alnum, length: 12, exact: true, prefixes: "npg_"},
	{rule: "netlify", alphabet: urlSafe, length: 36, prefixes: "nfp_"},
	{rule: "new-relic", alphabet: urlSafe, length: 19, prefixes: "NRAK- NRAA- NRII- NRIQ- NRRA- NRJS- NRBR-"},
	{rule: "notion", alphabet: urlSafe, length: 40, prefixes: "ntn_"},
	{rule: "npm", alphabet: urlSafe, length: 36, prefixes: "npm_"},
	{rule: "nuget", alphabet: alnum, length: 43, exact: true, prefixes: "oy2"},
	{rule: "octopus", alphabet: urlSafe, length: 26, prefixes: "API-"},
	{rule: "openai-style", alphabet: urlSafe, length: 20, prefixes: `sk- sk_ ak- sk-proj- sk-svcacct- sk-admin- sk-or-v1- sk-ant- sk-ant-api03-
		sk-ant-admin01- sk-ant-oat01- sk-ant-ort01- sk-ant-sid01-`},
	{rule: "openshift", alphabet: urlSafe, length: 43, prefixes: "sha256~"},
	{rule: "paddle", alphabet: urlSafe, length: 50, prefixes: "pdl_live_apikey_ pdl_sdbx_apikey_"},
	{rule: "password-hash", alphabet: crypt, length: 20, prefixes: "$2a$ $2b$ $2y$ $6$ $5$ $y$ $apr1$ $argon2id$ $argon2i$ pbkdf2_sha256$"},
	{rule: "paypal", alphabet: crypt, length: 40, prefixes: "access_token$production$ access_token$sandbox$"},
	{rule: "plaid", alphabet: urlSafe, length: 36, prefixes: "access-production- access-development- access-sandbox-"},
	{rule: "planetscale", alphabet: dotted, length: 32, prefixes: "pscale_tkn_ pscale_pw_ pscale_oauth_"},
	{rule: "posthog", alphabet: urlSafe, length: 36, prefixes: "phx_ phs_"},
	{rule: "postman", alphabet: urlSafe, length: 50, prefixes: "PMAK- PMAT-"},
	{rule: "prefect", alphabet: alnum, length: 36, exact: true, prefixes: "pnu_ pnb_"},
	{rule: "pulumi", alphabet: alnum, length: 40, exact: true, prefixes: "pul-"},
	{rule: "pypi", alphabet: urlSafe, length: 50, prefixes: "pypi-AgE"},
	{rule: "razorpay", alphabet: alnum, length: 14, exact: true, prefixes: "rzp_live_"},
	{rule: "readme", alphabet: alnum, length: 70, exact: true, prefixes: "rdme_"},
	{rule: "render", alphabet: urlSafe, length: 20, prefixes: "rnd_"},
	{rule: "resend", alphabet: urlSafe, length: 30, prefixes: "re_"},
	{rule: "rubygems", alphabet: urlSafe, length: 48, prefixes: "rubygems_"},
	{rule: "salesforce", alphabet: dotted, length: 60, prefixes: "3MVG 5Aep861"},
	{rule: "scalingo", alphabet: urlSafe, length: 48, prefixes: "tk-us-"},
	{rule: "sendgrid", alphabet: dotted, length: 40, prefixes: "SG."},
	{rule: "sentry", alphabet: base64, length: 40, prefixes: "sntrys_ sntryu_ sntrya_"},
	{rule: "settlemint", alphabet: alnum, length: 16, prefixes: "sm_pat_ sm_aat_ sm_sat_"},
	{rule: "shippo", alphabet: alnum, length: 40, exact: true, prefixes: "shippo_live_ shippo_test_"},
	{rule: "shopify", alphabet: urlSafe, length: 32, prefixes: "shpat_ shpca_ shppa_ shpss_"},
	{rule: "slack", alphabet: urlSafe, length: 10, prefixes: "xoxa- xoxb- xoxc- xoxd- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- xoxe.xoxp- xoxe.xoxb-"},
	{rule: "sonar", alphabet: alnum, length: 40, exact: true, prefixes: "squ_ sqp_ sqa_"},
	{rule: "sourcegraph", alphabet: urlSafe, length: 40, prefixes: "sgp_"},
	{rule: "square", alphabet: urlSafe, length: 22, prefixes: "sq0atp- sq0csp- sq0idp-"},
	{rule: "square-or-meta", alphabet: urlSafe, length: 56, prefixes: "EAA"},
	{rule: "stripe", alphabet: urlSafe, length: 16, prefixes: "sk_live_ sk_test_ rk_live_ rk_test_ sk_prod_ rk_prod_ whsec_"},
	{rule: "supabase", alphabet: urlSafe, length: 22, prefixes: "sbp_ sb_secret_"},
	{rule: "tailscale", alphabet: urlSafe, length: 24, prefixes: "tskey-"},
	{rule: "tencent", alphabet: alnum, length: 32, exact: true, prefixes: "AKID"},
	{rule: "trigger-dev", alphabet: urlSafe, length: 20, prefixes: "tr_dev_ tr_prod_ tr_stg_ tr_pat_"},
	{rule: "typeform", alphabet: urlSafe, length: 40, prefixes: "tfp_"},
	{rule: "ubidots", alphabet: alnum, length: 30, exact: true, prefixes: "BBFF- BBUS-"},
	{rule: "vault", alphabet: dotted, length: 24, prefixes: "hvs. hvb. hvr."},
	{rule: "vercel", alphabet: urlSafe, length: 24, prefixes: "vcp_ vck_ vercel_blob_rw_"},
	{rule: "wakatime", alphabet: urlSafe, length: 36, prefixes: "waka_"},
	{rule: "webhook", alphabet: base64, length: 24, prefixes: `hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/
		discord.com/api/webhooks/ discordapp.com/api/webhooks/ /bot/v2/hook/`},
	{rule: "webhook", alphabet: base64, length: 10, prefixes: `hooks.zapier.com/hooks/catch/ hooks.zapier.com/hooks/standard/ hook.eu1.make.com/ hook.eu2.make.com/
		hook.us1.make.com/ hook.us2.make.com/
		/with/key/ hooks.airtable.com/workflows/`},
	{rule: "webhook", alphabet: webhook, length: 60, prefixes: `.webhook.office.com/webhookb2/ outlook.office.com/webhook/
		outlook.office365.com/webhook/`},
	{rule: "xata", alphabet: urlSafe, length: 32, prefixes: "xau_"},
	{rule: "yandex", alphabet: urlSafe, length: 35, prefixes: "AQVN y0_"},
	{rule: "zoho", alphabet: dotted, length: 65, prefixes: "1000."},
}
