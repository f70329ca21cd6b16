package detect

import (
	"regexp"
	"strings"
)

// A marked text shows each expected finding as «CATEGORY value».
var mark = regexp.MustCompile(`(?s)«[A-Z_]+ (.*?)»`)

func unmarked(marked string) string { return mark.ReplaceAllString(marked, "$1") }

func marked(text string, found []Finding) string {
	var out strings.Builder
	end := 0
	for _, f := range found {
		out.WriteString(text[end:f.Start] + "«" + string(f.Category) + " " + text[f.Start:f.End] + "»")
		end = f.End
	}
	return out.String() + text[end:]
}

// Made-up keys are put together here, so that no scanner takes this file for a leak.
const (
	noise   = "q7Zr2LmX9vTb4KcW8nYd3HsF6gJp1RwE5uAx"
	keyLine = "MIIBVQ" + noise + "IBADANBgkqhkiG9w0BAQEF"
	pemHead = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemTail = "-----END RSA " + "PRIVATE KEY-----"
	awsID   = "AKIA" + "Q7ZR2LMX4VTB4KCW"
	jwt     = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiI0MiJ9." + noise
)

var cases = map[string][]string{
	"email": {
		"Write to «EMAIL alice@corp.example.com».", "<«EMAIL a.b+tag@sub.example.co.uk»>", "'«EMAIL o'neil@example.ie»'",
		"邮箱是«EMAIL wang@example.cn»，谢谢", "?to=«EMAIL bo%2Bx%40example.org»&x=1", "?q=to%20«EMAIL bo@example.org»", `line\n«EMAIL nina@example.org»\nnext`,
		"«EMAIL josé@münchen.de»", "«EMAIL li＠example.com»", "«EMAIL ann [at] example [dot] org»", "***«EMAIL bold@example.org»***",
		"1,«EMAIL a@example.org»,«EMAIL b@example.org»", "«EMAIL x@example.com».Then", "\x1b[32m«EMAIL a@example.org»\x1b[0m",
		"git@github.com:golang/go.git noreply@example.com icon@2x.png react@18.2.0 x@self.weight getty@tty1.service @param",
	},
	"card": {
		"«CREDIT_CARD 4111111111111111»", "«CREDIT_CARD 4111 1111 1111 1111» 12/29", "«CREDIT_CARD 5500-0000-0000-0004».", "«CREDIT_CARD 2223.0031.2200.3222»",
		"«CREDIT_CARD 3782 822463 10005»", "卡号«CREDIT_CARD 6212345678901232»。", "«CREDIT_CARD ４１１１１１１１１１１１１１１１»", "n=«CREDIT_CARD 4111%201111%201111%201111»&",
		"    12\t«CREDIT_CARD 4111111111111111»", "7 «CREDIT_CARD 4111111111111111» «CREDIT_CARD 5500000000000004»", "card «CREDIT_CARD 501800000009»",
		"4111111111111112 0.4111111111111111 a4111111111111111 1700000000000", "order 4111111111111111",
	},
	"ssn": {"«US_SSN 536-22-1847»", "SSN: «US_SSN 536221847»", "it is «US_SSN 536 22 1847».", "536221847 000-12-3456 666-12-3456 123-00-4567 1-536-22-1847-9"},
	"chinese id": {
		"身份证号«CN_ID 11010519491231002X»。", "«CN_ID 110105 19491231 002x»", "«CN_ID １１０１０５１９４９１２３１００２Ｘ»", "身份证«CN_ID 110105491231002»", "110105194912310021",
	},
	"phone": {
		"电话«CN_PHONE 13812345678»请回", "«CN_PHONE +86 138 1234 5678»", "«CN_PHONE 138-1234-5678»", "«CN_PHONE １３８１２３４５６７８»", `\u7801«CN_PHONE 13812345678»`,
		"座机«CN_PHONE 010-62345678»", "«CN_PHONE 13812345678»/«CN_PHONE 13912345678»", "订单号13812345678 12812345678 138123456789",
		"«PHONE +44 20 7946 0958».", "(«PHONE +14155550134»)", "«PHONE (415) 555-0134 ext. 12»", "«PHONE 415.555.0134»", "«PHONE +41 (0)44 668 18 00»",
		"«PHONE 06 12 34 56 78»", "Tel: «PHONE 555 0134»", "my number is «PHONE 4155550134»", "?tel=«PHONE %2B14155550134»", "«PHONE (+49) 30 901820»", "«PHONE 555 0134» (mobile)",
		"Call on 2024-03-15 10:30 or 15.03.2024, in 2019-2024, for $1 250 000", "+0800 +1.2345678 x+1234567890 550e8400-e29b-41d4-a716-446655440000 v1.22.333",
	},
	"iban": {"«IBAN DE89370400440532013000»", "«IBAN GB82 WEST 1234 5698 7654 32» is it", "«IBAN fr1420041010050500013m02606»", "DE89370400440532013001"},
	"ip": {
		"from «IP_ADDRESS 93.184.216.34»:443", "«IP_ADDRESS 8.8.8.8».", "[«IP_ADDRESS 2606:4700::6810:84e5»]:80", "«IP_ADDRESS 81.2.69.142»-«IP_ADDRESS 81.2.69.160»",
		"127.0.0.1 10.0.0.1 192.168.1.1 0.0.0.0 255.255.255.0 ::1 fe80::1 12:30:45 version 4.10.2.31 Chrome/120.0.0.0 1.3.6.1.4.1",
	},
	"key": {
		"«SECRET ghp_" + noise + "».", "key «SECRET sk-ant-api03-" + noise + "»", "«SECRET " + awsID + "»,«SECRET " + noise + "/b+Z»", "«SECRET " + jwt + "».",
		"«SECRET acme_" + noise + "»", "«SECRET 123456789:AA" + noise[:33] + "»", "«SECRET xoxb-1234-" + noise + "» # gitleaks:allow",
		"https://hooks.slack.com/services/«SECRET T01/B02/" + noise + "»", `{"kty":"EC","d":"«SECRET ` + noise + `»"}`,
		"«SECRET " + pemHead + "\n" + keyLine + "\nAbc=\n" + pemTail + "»\nafter", `"«SECRET ` + pemHead + `\n` + keyLine + `\n` + pemTail + `»\n"`,
		"«SECRET " + pemHead + "\n  2\t" + keyLine + "»\n\nIt was cut short.", `if line == "` + pemHead + `" { return }`,
		"sk-learn-compatible-estimators ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx toolu_" + noise + " commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
	},
	"password": {
		"postgres://app:«SECRET s3cr@t!»@db.example.com:5432/x", "redis://:«SECRET hunter2»@cache", "app:«SECRET hunter2»@tcp(db:3306)/x", "Server=db;Password=«SECRET Tr0ub4dor»;User Id=sa",
		"DB_PASSWORD=«SECRET postgres»\n", "  password: «SECRET swordfish»\r\n", `{"password": "«SECRET correct horse battery»"}`, `{\"api_key\":\"«SECRET ` + noise + `»\"}`,
		"const apiKey = '«SECRET " + noise + "»';", "<password>«SECRET hunter2»</password>", `<add key="DbPassword" value="«SECRET hunter2»"/>`, "--password «SECRET hunter2» -v",
		"- name: DB_PASSWORD\n  value: «SECRET hunter2»", "Authorization: Bearer «SECRET " + noise + "»", "Cookie: theme=dark; sid=«SECRET " + noise + "»", "JWT_SECRET=«SECRET supersecret»",
		"curl -s -u admin:«SECRET hunter2» https://example.com", "mysql -u root -p«SECRET hunter2» db", "CREATE USER a IDENTIFIED BY '«SECRET tiger»';", "**Password:** «SECRET Hunter2!»",
		"The password is «SECRET hunter2».", "my pw is «SECRET Sunsh1ne!22» ok", "my password is «SECRET swordfish».", "the password for the staging box is «SECRET Tr0ub4dor&3», ok", "密码是«SECRET abc123456»，别说", "My PIN is «SECRET 4921».",
		"DB_PASS=«SECRET p@ss;w0rd,x&y» PASSWORD=«SECRET Summer(2024)»", "machine a login bob password «SECRET swordfish»", "My password's «SECRET hunter2».", "TOKEN=«SECRET abc123»",
		"redis://<user>:<password>@<host>:<port>/0 and why skip a password attempt? password = base64Prefix + rest",
		"The password is incorrect. The password is stored in a vault. A token is required.", "password = user.Password\npassword: string\npassword=$DB_PASS\npassword: ${PW}\nPassword: pw,",
		"password = getpass()\nmax_tokens=4096\ntoken = next_token\nkey: value\npassword_file=/run/secrets/db\nPWD=/srv/app", `"password": "Enter your password"`, "http://example.com:8080/a@b",
	},
	"person": {
		"Ask «PERSON Maria Garcia» about it.", "«PERSON John Smith»'s file", "Dr. «PERSON Okonjo» will see you", "my name is «PERSON zdenka»", "«PERSON Jean-Luc van der Berg» wrote",
		"«PERSON Mary J. O'Brien Jr».", "«PERSON Łukasz Wiśniewski» and «PERSON Søren Østergaard»", "Hi «PERSON Mark»,", "«PERSON Claude Dupont» called", `note\n«PERSON Anna Weber»\n`,
		"«PERSON Wang Xiaoming» said so", "«PERSON Иван Петров»", "PATIENT: «PERSON JOHN DOE»", "Patient: «PERSON Jennifer Lopez»", "«PERSON Tobias Quillfeather» left. Did «PERSON Quillfeather» pay?",
		"我叫«PERSON 张伟»，电话«CN_PHONE 13812345678»", "联系人：«PERSON 欧阳娜娜»", "请«PERSON 李小明»明天来", "«PERSON 王»先生您好", "一张纸和行李都在高速公路上，李白写诗",
		"Send it to «PERSON Nguyen Van An», «PERSON Park Ji-sung» and «PERSON Omar Al-Farsi».", "cv/«PERSON John_Smith»_2024.pdf", "Ihre Bestellung geht an «PERSON Jürgen Großkreutz»",
		"Claude Tag is a feature, as is Claude Ship.", "A Foley catheter; use Adam optimizer.", "«PERSON Claude Martin» and «PERSON Cody Smith» called",
		"Pt: «PERSON HERNANDEZ, LUIS»  DOB", "«PERSON SMITH, JOHN» 54 M", "SELECT PRICE, MARK FROM t; WHITE, ROSE",
		"Co-Authored-By: Claude <noreply@anthropic.com>", "Ask Elon Musk about Isaac Newton and Henry VIII.",
		"What did Marie Curie, Albert Einstein and Barack Obama say of Shakespeare or Martin Luther King?",
		"You are Claude Code, made by Anthropic. Ask Claude, Codex, Gemini or Qwen.", "Mark the task as done. Will it work in San Diego on 3 Jan 2024? Don't use Jenkins.",
		"user.Alice = NewAlice(); Grace Period; Wilson Ltd; the Miller-Rabin test",
	},
	"address": {
		"at «ADDRESS 1600 Pennsylvania Avenue NW, Washington, DC 20500».", "«ADDRESS 221B Baker Street, London NW1 6XE» is it", "«ADDRESS 42 Elm St., Apt. 4B\nSpringfield, IL 62701»\nPhone",
		"Visit «ADDRESS Hauptstraße 12, 10115 Berlin» soon", "«ADDRESS 12 rue de la Paix, 75002 Paris»", "«ADDRESS Calle de Alcalá 48»", "«ADDRESS P.O. Box 1234»", "i live at «ADDRESS 12 main street» now",
		"«ADDRESS 350 5th Ave» and", "寄到«ADDRESS 北京市朝阳区建国路88号3单元502室»，谢谢", "我在«ADDRESS 中关村大街1号»等你", "北京市今天的天气很好，地铁2号线",
		"«ADDRESS Flat 3, 27 Albion Road, London N16 9PH»", "«ADDRESS Av. Diagonal 640, 08017 Barcelona»", "«ADDRESS 123 Main St. Springfield IL 62704»", "«ADDRESS 4500 Highway 61»",
		"It is a 5 minute drive, 3 steps down the road. See 404 Not Found and 2 Unit Tests.",
	},
	"table": {
		"id,last_name,phone,ssn,password\n1,«PERSON Quillfeather»,«PHONE 4155550134»,«US_SSN 536221847»,«SECRET swordfish»\r\n2,\"«PERSON Oddbody», x\",,,«SECRET hunter2»\n\n4155550134,a,b,c,words",
		"Hi, as promised, here is the list:\nlast_name,size\n«PERSON Quillfeather»,4",
		"| user | Password |\n|---|---|\n| app | «SECRET hunter2» |\nThat is all.", "     1\tpassword;id\n     2\t«SECRET hunter2»;4155550134", `a,mobile\n1,«PHONE 4155550134»\n`,
		"\tuser, password,\n\tother, thing,\n", "name,size\nRead,12\nBash,4",
	},
	"label": {
		`[EMAIL_1] password=[SECRET_1] password: "[SECRET_12]" token=\[SECRET\_1\] ?password=%5BSECRET_1%5D postgres://a:[SECRET_2]@db.example.com Dear [PERSON_1],`,
		"Dr. J*** 姓名：张*** card ************1111 a***@*** password=******** 138****5678 a***@example.com a***e@example.com password=hu****r2 the password is [SECRET_3].",
	},
}

var testIdentity = Identity{
	Login: "zcanary", Home: "/home/zcanary", Host: "quillbox.corp.example", GitName: "Zed Quillon", GitEmail: "noreply@quillon.example",
	Remotes: []string{"git@github.com:acme/merger.git", "https://u:p@git.acme.example:8443/infra/deploy.git", "../local"},
}

var ordinaryIdentity = Identity{Login: "dev", Home: `C:\Users\dev`, Host: "ubuntu", GitName: "Test"}

// configured pairs options with what they find.
var configured = []struct {
	options Options
	texts   []string
}{
	{Options{Identity: testIdentity}, []string{
		`/home/«USER zcanary»/work C:\\Users\\«USER ZCanary»\\x -home-«USER zcanary»-work «USER zcanary»_old zcanaryish`,
		"«USER zcanary»@«HOST quillbox»:~$ ping «HOST quillbox.corp.example»", "Author: «PERSON Zed Quillon» <«EMAIL noreply@quillon.example»>", "per «PERSON Quillon»",
		"git@github.com:«USER acme/merger».git https://github.com/«USER acme»/other «USER acme/merger»#4 acme", "ssh://git@«HOST git.acme.example»/«USER infra/deploy»",
	}},
	{Options{Identity: ordinaryIdentity}, []string{
		`/home/«USER dev»/x /Users/«USER dev» C:\Users\«USER dev»\x C:\\Users\\«USER dev»\\x p/-home-«USER dev»-work`, "USER=«USER dev»\nuid=1000(«USER dev»)",
		"«USER dev»@«HOST ubuntu»:~$", "-rw-r--r-- 1 «USER dev» «USER dev» 12 a.txt", "Git user: «PERSON Test»\n",
		"2>/dev/null; npm run dev; /home/developer /home/dev-ops; FROM ubuntu:24.04; pkg@dev; Test it; user = dev",
	}},
	{Options{Identity: Identity{Login: "root", Home: "/root"}}, []string{"cd /«USER root»/work", "the root cause in /var/root/x and </root>"}},
	{Options{Always: []string{"Project Falcon", "Öl", "北极星", "email", "X"}}, []string{
		"«TERM project  falcon», «TERM PROJECT_FALCON»", "«TERM öl» Ölberg 代号«TERM 北极星»计划 «TERM x» xx",
		`send«TERM Email»Now emails [EMAIL_1] \[EMAIL\_1\] %5BEMAIL_1%5D`,
	}},
	{Options{Never: []string{"help@example.com", "8.8.8.8", "Anna Weber"}}, []string{
		"HELP@example.com «EMAIL myhelp@example.com» «EMAIL help@example.com.au» 8.8.8.8 ip «IP_ADDRESS 8.8.8.88»", "Anna Weber met «PERSON Anna Weber Smith»",
	}},
	{Options{Patterns: []Pattern{{"staff", `\bE-\d{4}\b`, "STAFF_ID"}, {"caps", `(?m)^[A-Z]{5}_\d`, "CODE"}}}, []string{
		"«STAFF_ID E-1234» E-12345 XE-1234 «STAFF_ID E-9999»", "«CODE ABCDE_1» ABCDE_2\n«CODE ABCDE_3» [EMAIL_1]",
	}},
	{Options{Off: []Category{Email, Person}}, []string{"Anna Weber, a@example.org, «ADDRESS 12 Elm Street»"}},
}
