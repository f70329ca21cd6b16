package detect

import (
	"regexp"
	"strings"

	"tunic/core/detect/internal/scan"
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
		"Mail «EMAIL ann [dot] lee [at] example [dot] org».", "«EMAIL a(dot)b(dot)okafor(at)example(dot)org»", "to «EMAIL ann dot okafor at example dot org» now",
		"the dot product at example dot org; see example [dot] org today",
		"1,«EMAIL a@example.org»,«EMAIL b@example.org»", "«EMAIL x@example.com».Then", "\x1b[32m«EMAIL a@example.org»\x1b[0m",
		"«EMAIL ann.lee at example dot org» or «EMAIL bo AT example DOT co DOT uk»", "look at example dot org; pkg@1.2.3-beta.rc w@x.reshape(3)",
		"git@github.com:golang/go.git noreply@example.com icon@2x.png react@18.2.0 x@self.weight getty@tty1.service @param",
	},
	"card": {
		"«CREDIT_CARD 4111111111111111»", "«CREDIT_CARD 4111 1111 1111 1111» 12/29", "«CREDIT_CARD 5500-0000-0000-0004».", "«CREDIT_CARD 2223.0031.2200.3222»",
		"«CREDIT_CARD 3782 822463 10005»", "卡号«CREDIT_CARD 6212345678901232»。", "«CREDIT_CARD ４１１１１１１１１１１１１１１１»", "n=«CREDIT_CARD 4111%201111%201111%201111»&",
		"    12\t«CREDIT_CARD 4111111111111111»", "7 «CREDIT_CARD 4111111111111111» «CREDIT_CARD 5500000000000004»", "card «CREDIT_CARD 501800000009»",
		"4111111111111112 0.4111111111111111 a4111111111111111 1700000000000", "order 4111111111111111", "826C 4111 1111 1111 1111 863A 863B",
	},
	"ssn": {
		"«US_SSN 536-22-1847»", "SSN: «US_SSN 536221847»", "it is «US_SSN 536 22 1847».", "536221847 000-12-3456 666-12-3456 123-00-4567 1-536-22-1847-9",
		"Participant ID: «US_SSN 536-22-1847»", "Taxpayer number: «US_SSN 536221847»", "part no. 536-22-1847", "class" + strings.Repeat(" ", scan.CueWindow-len("ss")) + "536221847",
	},
	"chinese id": {
		"身份证号«CN_ID 11010519491231002X»。", "«CN_ID 110105 19491231 002x»", "«CN_ID １１０１０５１９４９１２３１００２Ｘ»", "身份证«CN_ID 110105491231002»", "110105194912310021",
	},
	"phone": {
		"电话«CN_PHONE 13812345678»请回", "«CN_PHONE +86 138 1234 5678»", "«CN_PHONE 138-1234-5678»", "«CN_PHONE １３８１２３４５６７８»", `\u7801«CN_PHONE 13812345678»`,
		"座机«CN_PHONE 010-62345678»", "«CN_PHONE 13812345678»/«CN_PHONE 13912345678»", "订单号13812345678 12812345678 138123456789",
		"«PHONE +44 20 7946 0958».", "(«PHONE +14155550134»)", "«PHONE (415) 555-0134 ext. 12»", "«PHONE 415.555.0134»", "«PHONE +41 (0)44 668 18 00»",
		"«PHONE 06 12 34 56 78»", "Tel: «PHONE 555 0134»", "my number is «PHONE 4155550134»", "?tel=«PHONE %2B14155550134»", "«PHONE (+49) 30 901820»", "«PHONE 555 0134» (mobile)",
		"text «PHONE 07911123456» later", "«PHONE 4155550134» is my number", "signals (1003.1-2008), message 10000-16999, <Buffer 01 02 03 04 05>", "max 17179869184",
		"M: «PHONE 0412345678»", "«PHONE 8 (916) 123-45-67»", "«PHONE +49 (0) 30 / 123 456 78»",
		"Call on 2024-03-15 10:30 or 15.03.2024, in 2019-2024, for $1 250 000", "+0800 +1.2345678 x+1234567890 550e8400-e29b-41d4-a716-446655440000 v1.22.333",
	},
	"iban": {"«IBAN DE89370400440532013000»", "«IBAN GB82 WEST 1234 5698 7654 32» is it", "«IBAN fr1420041010050500013m02606»", "DE89370400440532013001"},
	"ip": {
		"from «IP_ADDRESS 93.184.216.34»:443", "«IP_ADDRESS 9.9.8.8», not 8.8.8.8 or dns 2606:4700:4700::1111.", "[«IP_ADDRESS 2606:4700::6810:84e5»]:80", "«IP_ADDRESS 81.2.69.142»-«IP_ADDRESS 81.2.69.160»",
		"127.0.0.1 10.0.0.1 192.168.1.1 0.0.0.0 255.255.255.0 ::1 fe80::1 12:30:45 version 4.10.2.31 Chrome/120.0.0.0 1.3.6.1.4.1",
		"5.15.153.1-microsoft", `<path d="M1 1c0-.28 2.83-2.12 31.51.98.32 2"/>`,
	},
	"key": {
		"«SECRET ghp_" + noise + "».", "key «SECRET sk-ant-api03-" + noise + "»", "«SECRET " + awsID + "»,«SECRET " + noise + "/b+Z»", "«SECRET " + jwt + "».",
		"«SECRET acme_" + noise + "»", "«SECRET 123456789:AA" + noise[:33] + "»", "«SECRET xoxb-1234-" + noise + "» # gitleaks:allow",
		"https://hooks.slack.com/services/«SECRET T01/B02/" + noise + "»", `{"kty":"EC","d":"«SECRET ` + noise + `»"}`,
		"«SECRET " + pemHead + "\n" + keyLine + "\nAbc=\n" + pemTail + "»\nafter", `"«SECRET ` + pemHead + `\n` + keyLine + `\n` + pemTail + `»\n"`,
		"«SECRET " + pemHead + "\n  2\t" + keyLine + "»\n\nIt was cut short.", `if line == "` + pemHead + `" { return }`,
		"sk_X509_NAME_ENTRY_pop_free(sk_ASN1_UTF8STRING_compfunc)",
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
	"password in a command or call": {
		`echo "root:«SECRET toor123»" | chpasswd`, "echo «SECRET hunter2» | sudo -S ls", "htpasswd -b users bob «SECRET hunter2»", "net user bob «SECRET P@ssw0rd» /add",
		"ldapsearch -x -w «SECRET hunter2» -b dc=x", "zip -P «SECRET hunter2» a.zip", "smbclient -U bob%«SECRET hunter2» //a/b", "az login -u bob -p «SECRET hunter2»",
		"docker login -p«SECRET hunter2»", "keytool -storepass «SECRET changeit»", "jdbc:oracle:thin:scott/«SECRET tiger»@db:1521:orcl",
		`get(url, auth=("bob", "«SECRET hunter2»"))`, `smtp.login(me, "«SECRET abcd efgh ijkl mnop»")`, `getConnection(url, "root", "«SECRET hunter2»");`,
		`let token = String::from("«SECRET ` + noise + `»");`, "variable \"db_password\" {\n  default = \"«SECRET hunter2»\"\n}",
		"the login is admin / «SECRET Adm1n!x»", "Password (temporary): «SECRET Tmp#4455x»", "wifi pw «SECRET Maple$yrup9»", "la contraseña del wifi es «SECRET casa12345»",
		"echo done | tee log; docker run --name mongo -p 27017:27017; mysql -p db; login -pf bob; login(user, password)",
	},
	"no password": {
		"--- PASS: TestSHA256 (0.00s)\nPASS: test_v2.sh\npass: 1400, fail: 2", `"registry-auth-token": "^5.0.2-beta.1"`, "CLIENT_AUTH = '1.3.6.1.5.5.7.3.2'",
		`existingSecret: "db-creds"`, "token: 'keyword.operator.js2'", "user, password = split\n", "passwd = _splitpasswd(user)", "((SRP_user_pwd *)OPENSSL_sk_pop(sk))", "passphrase: &#x3C;string>",
	},
	"code": {
		"Your verification code is «SECRET 482913».", "«SECRET 839201» is your Acme code", "OTP: «SECRET 4471»", "the 2fa code is «SECRET 123 456»", "Use code «SECRET 771204» to sign in",
		"the gate code for the back door is «SECRET 9034»", "my pin number is «SECRET 8842»", "the pin for my card is «SECRET 5520»", `"cvv": "«SECRET 737»"`,
		"验证码是«SECRET 628401»，勿泄露", "Tu código de verificación es «SECRET 204918»", "Код подтверждения: «SECRET 5521»", "recovery code: «SECRET 7h3k-9q2m-x8w4»",
		"my seed phrase is «SECRET " + strings.Repeat("lunar pond ", 6) + "ice», ok",
		"exit code 1370, zip code 94110, auth code is 200, time code 120000, your code is 100000 times slower, LED pin = 1013",
	},
	"person": {
		"so «PERSON sarah» and «PERSON mike» broke up", "tell «PERSON marcus» that", "my ex «PERSON jake» keeps texting", "a guy named «PERSON zdenka» sold it", "is «PERSON tyler» ok",
		"send it to «PERSON raj» pls", "we met «PERSON A.K. Sharma»", "«PERSON Bill» and «PERSON Sue» are here", "Give «PERSON Charles» the file", "the name of «PERSON Lance Ellinghouse»", "Pt «PERSON Gloria Estevez», 67F",
		"меня зовут «PERSON дмитрий»", "«PERSON 田中太郎»と申します", "«PERSON 佐藤»さんに", "氏名：«PERSON 鈴木 花子»", "«PERSON 박지영» 씨에게", "제 이름은 «PERSON 김민수»입니다",
		"高橋を渡る。고객님 감사합니다. 이메일 주소", "la aplicación, pero el uso explícito de la red", "akun baru dan mengganti kata sandi", "elif ip: f(D.Sema) \"May\", \"Jun\"",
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
		"my address is «ADDRESS 17 rosewood close, leeds ls8 2ab»", "«ADDRESS Unit 4/18 Wattle St, Ultimo NSW 2007»", "«ADDRESS 2210 N. Halsted St. #3F, Chicago IL 60614»",
		"«ADDRESS 7 Acacia Gardens\nBath\nBA1 5QT»", "«ADDRESS ул. Ленина, д. 5, кв. 12»", "«ADDRESS 東京都渋谷区神南1丁目2-3»",
		"2 Google Drive accounts, a 4 TB Hard Drive and 3 Supreme Court rulings", "Copyright (c) 2021, 2022 «PERSON Anthony Green»",
		"It is a 5 minute drive, 3 steps down the road. See 404 Not Found and 2 Unit Tests.",
	},
	"table": {
		"id,last_name,phone,ssn,password\n1,«PERSON Quillfeather»,«PHONE 4155550134»,«US_SSN 536221847»,«SECRET swordfish»\r\n2,\"«PERSON Oddbody, x»\",,,«SECRET hunter2»\n\n4155550134,a,b,c,«SECRET words»\nThanks, bye",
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
		"«TERM project  falcon», «TERM PROJECT_FALCON»", "«TERM öl» Ölpreis 代号«TERM 北极星»计划 «TERM x» xx",
		`send«TERM Email»Now emails [EMAIL_1] \[EMAIL\_1\] %5BEMAIL_1%5D`,
	}},
	// macOS writes the names of files with each accent apart from its letter.
	{Options{Always: []string{"Z\u00fcrichsee", "Cafe\u0301 Noir"}}, []string{"«TERM Zu\u0308richsee».pdf «TERM Z\u00fcrichsee», «TERM Caf\u00e9 Noir»"}},
	{Options{Never: []string{"help@example.com", "8.8.8.8", "Anna Weber"}}, []string{
		"HELP@example.com «EMAIL myhelp@example.com» «EMAIL help@example.com.au» 8.8.8.8 ip «IP_ADDRESS 8.8.8.88»", "Anna Weber met «PERSON Anna Weber Smith»",
	}},
	{Options{Patterns: []Pattern{{"staff", `\bE-\d{4}\b`, "STAFF_ID"}, {"caps", `(?m)^[A-Z]{5}_\d`, "CODE"}}}, []string{
		"«STAFF_ID E-1234» E-12345 XE-1234 «STAFF_ID E-9999»", "«CODE ABCDE_1» ABCDE_2\n«CODE ABCDE_3» [EMAIL_1]",
	}},
	{Options{Strict: true, Off: []Category{Person, Org, Place}}, strictCases},
	{Options{Off: []Category{Email, Person}}, []string{"Anna Weber, a@example.org, «ADDRESS 12 Elm Street»"}},
}
