package detect

import (
	"encoding/base64"
	"maps"
	"strings"
)

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// utf16 is ASCII text as a program reads it that takes UTF-16 for bytes.
func utf16(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

const hexNoise = "9f3c0b7e41d85a26c7e0f19b3d4a8c52"

// moreCases are of identifiers, encodings, tables and secrets in their usual files.
var moreCases = map[string][]string{
	"birth date": {
		"D.O.B. «BIRTH_DATE 3/9/71», seen 4/5/26", "She was born on «BIRTH_DATE 14 March 1962» and moved on 2 May 1980.", "born in a small town on «BIRTH_DATE June 3rd, 1975»",
		"Date of Birth (DD/MM/YYYY): «BIRTH_DATE 02/11/1984»", `{"birthDate":"«BIRTH_DATE 1990-08-03»T00:00:00Z","at":"2025-01-17"}`, "<dob>«BIRTH_DATE 19840211»</dob>",
		"geboren am «BIRTH_DATE 3. März 1980»", "Geburtsdatum: «BIRTH_DATE 03.04.1980»", "née le «BIRTH_DATE 1er avril 1990»", "fecha de nacimiento: «BIRTH_DATE 3 de marzo de 1980»",
		"出生日期：«BIRTH_DATE 1990年8月3日»，入职2015年7月1日", "«BIRTH_DATE 1990年8月3日»出生", "дата рождения «BIRTH_DATE 05.06.1977»", "my birthday is «BIRTH_DATE July 9th»!", "DOB «BIRTH_DATE 22-JUL-1958» Admitted 01-FEB-2026",
		"**DOB:** «BIRTH_DATE 1958-07-22»", "?dob=«BIRTH_DATE 1958-07-22»&from=2020-01-01", "Birthday party invoice 2026-03-04", "He was born here. We met on 4 May 2020.", "DOB:\n«BIRTH_DATE 07/22/1958»",
	},
	"national number": {
		"«ID_NUMBER 529.982.247-25»", "«ID_NUMBER 12345678Z» «ID_NUMBER X1234567L»", "«ID_NUMBER RSSMRA85T10A562S»", "«ID_NUMBER JG 10 37 59 A»", "«ID_NUMBER 811218-9876»", "«ID_NUMBER 131052-308T»",
		"«ID_NUMBER S1234567D»", "«ID_NUMBER A123456789»", "«ID_NUMBER 756.9217.0769.85»", "«ID_NUMBER 12.345.678-5»", "«ID_NUMBER 112-233-445 95»", "«ID_NUMBER 2341 2341 2346»", "«ID_NUMBER 1234567T»",
		"«ID_NUMBER 900101-1234567»", "«ID_NUMBER 85.07.30-033.28»", "«ID_NUMBER 1 84 12 76 451 089 46»", "«ID_NUMBER HEGG560427MVZRRL04»", "«ID_NUMBER ABCPE1234F»", "«ID_NUMBER 130-692-544»",
		"529.982.247-26 12345678A 811218-9877 A123456788 1 2341 2341 2346",
		"Mijn BSN is «ID_NUMBER 111222333».", "PESEL: «ID_NUMBER 44051401359»", "Steuer-ID «ID_NUMBER 86 095 742 719»", "Steuernummer: «ID_NUMBER 21/815/08150»", "TFN «ID_NUMBER 123 456 782»",
		"NHS number «ID_NUMBER 943 476 5919»", "TC kimlik No: «ID_NUMBER 10000000146»", "ИНН «ID_NUMBER 500100732259»", "マイナンバーは«ID_NUMBER 123456789018»です", "my SA ID number is «ID_NUMBER 8001015009087»",
		"numéro de sécurité sociale : «ID_NUMBER 269054958815781»", "EIN: «ID_NUMBER 12-3456789»", "fødselsnummer «ID_NUMBER 01019912368»", "NIF «ID_NUMBER 501442600»", `"tax_id": "«ID_NUMBER 98-7654321»"`,
	},
	"labelled number": {
		"My driver's license is «ID_NUMBER D1234-56789-01234».", "DL# «ID_NUMBER S530-4601-8223»", "Driving licence number «ID_NUMBER MORGA753116SM9IJ»", "passport «ID_NUMBER C01X00T47» expires 2031-04-02",
		"the passport I used for the trip is «ID_NUMBER 533380006»", "número de pasaporte «ID_NUMBER PAB123456»", "Reisepassnummer: «ID_NUMBER C3JJ4789L»", "Member ID: «ID_NUMBER XJH884120937», Group # «ID_NUMBER 004417»",
		"claim no. «ID_NUMBER CLM-2025-00481» is open", "Policy Number «ID_NUMBER HO-99812734»", "in two applications (nos. «ID_NUMBER 36110/97» and «ID_NUMBER 4451/70») against", "an application (no. «ID_NUMBER 123/05») lodged",
		"Case No. «ID_NUMBER 1:21-cv-04417»", `{"patient_id": "«ID_NUMBER P-0048213»", "customer_id": 104829}`, "MRN«ID_NUMBER 00731594» 45 yo", "Employee number «ID_NUMBER 4471»", "license plate «ID_NUMBER ABC 1234»",
		"\tcase X25519MLKEM768, b:\nsin1 = 224923827593068887 // checking the RFC 9180 vectors", "case 12345: return sin(12345678) // RFC 9110, Law no. 3713/91, order number 99812734, invoice #20417", "Medicare paid $12000 in 2019", "application_id: 123456789; file 20240101; policy = 100000",
	},
	"bank account": {
		"Sort code «BANK_ACCOUNT 20-45-77», account no. «BANK_ACCOUNT 41298853»", "A/C No: «BANK_ACCOUNT 50100238841276»", "routing «BANK_ACCOUNT 021000021» account «BANK_ACCOUNT 4471902288»", `"accountNumber": "«BANK_ACCOUNT 000123456789»"`,
		"Kontonummer «BANK_ACCOUNT 532013000»", "número de cuenta «BANK_ACCOUNT 2100 0418 45 0200051332»", "口座番号：«BANK_ACCOUNT 1234567»", "my savings account is «BANK_ACCOUNT 88-2041-7753»", "Acct #«BANK_ACCOUNT 99120441»",
		"AWS account 123456789012, account_id = 123456789012, account balance 12000000, the account has 1200 users",
	},
	"device": {
		"HWaddr «DEVICE_ID AC:DE:48:5B:11:9F» and «DEVICE_ID a4-83-e7-2c-91-0b», «DEVICE_ID 001b.63ff.84e6»", "mac:«DEVICE_ID fe:dc:ba:12:9a:77»", "IMEI1: «DEVICE_ID 86-123456-789012-3»", "«DEVICE_ID 356938035643809»",
		"«DEVICE_ID 1BoatSLRHtKNngkdXEeobR76b53LETtpyT» «DEVICE_ID bc1qar0srrr7xfkvy5l643lydnw9re59gtzzwf5mdq»", "my Solana wallet is «DEVICE_ID 7EcDhSYGxXyscszYEp35KHN8vvw3svAuLKTzXwCFLtV»", "VIN «DEVICE_ID 1HGCM82633A004352»",
		"00:00:00:00:00:00 ff:ff:ff:ff:ff:ff 01:00:5e:00:00:fb MD5:16:27:ac:a5:76:28:2d:36:63:1b:56:4d:eb:df:a6:48 0x" + strings.Repeat("0", 40),
	},
	"other people's logins": {
		`/Users/«USER tokafor»/src C:\\Users\\«USER anna.weber»\\x /mnt/c/Users/«USER bob»/x "/home/«USER jdoe42»"`, `C:\Users\«USER Maria Rivera»\Desktop`, "file:///home/«USER priya»/a.txt",
		`/home/user/x /home/runner/work /Users/Shared C:\Users\Public /api/users/jdoe42 src/home/hdrbar /home/$USER /home/index.html`,
		"https://x.com/«USER tmbeki_88»/status/1 instagram.com/«USER lotte.vb». github.com/«USER tokafor», reddit.com/u/«USER throwaway991»", "github.com/golang/go dropbox.com/s/abc twitter.com/intent/tweet",
	},
	"address parts": {
		"«ADDRESS Apartment 3B\n410 West Elm Street\nDayton, OH 45402»", "«ADDRESS Rose Cottage\nMill Lane\nAmbleside\nLA22 9DH»", "«ADDRESS 2nd Floor, Kestrel House, 14 Dock Road, Bristol BS1 6XN»",
		"«ADDRESS 9 Harcourt Street, Dublin, D02 X285»", "«ADDRESS 12 Elm Street\n\nLeeds\n\nLS6 2QT»\n\nThanks", "I'm in «ADDRESS SW1A 2AA» or «ADDRESS K1A 0B1»", "my zip code is «ADDRESS 94110»", "PLZ: «ADDRESS 10115»",
		"Address: «ADDRESS Plot 14, Sector 21, Gurgaon, Haryana 122016»\nPhone", "주소: «ADDRESS 서울특별시 강남구 테헤란로 152»", "IP address: 10.0.0.1, Gateway 2, Port 3", "contact Oracle, 500 Oracle Parkway, Redwood Shores, CA 94065 USA", "M2 8GB, A1 2BC, the White House said",
	},
	"encodings": {
		"«EMAIL ann&#46;lee&commat;example&period;org»", "Dr.&nbsp;«PERSON J&uuml;rgen M&#252;ller»", "«PHONE +44&nbsp;20&nbsp;7946&nbsp;0958»", "«EMAIL ann&amp;#64;example.org»", `<a password="«SECRET ab&quot;cd9xy»"/>`,
		"pass\u200bword=«SECRET hun\u00adter2»", "«US_SSN 536\u201122\u20111847»", "\ufeff«CREDIT_CARD 4111\u00a01111 \u20601111\u202f1111»", "«SECRET ghp_" + noise[:9] + "\x00" + noise[9:] + "»",
		utf16("TOKEN=") + "«SECRET " + utf16(noise) + "»" + utf16("\r\nA=1"), "A=1\x00DB_PASSWORD=«SECRET hunter2»\x00SHELL=/bin/sh\x00", "?name=«PERSON Fran%C3%A7ois%C2%A0Dupont»",
		"To: «PERSON =?utf-8?B?" + b64("Jürgen Müller") + "?=» <«EMAIL j@example.org»>", "Cc: «PERSON =?windows-1252?Q?Ren=E9e_Dupont?=», x", "Subject: «EMAIL =?UTF-8?Q?a@example.org_b@example.org?=» z",
		"Content-Transfer-Encoding: quoted-printable\r\nContent-Type: text/plain; charset=utf-8\r\n\r\nDear «PERSON Ren=C3=\r\n=A9e Dupont», password=3D«SECRET hun=\r\nter2»\r\n",
		"Content-Transfer-Encoding: quoted-printable\n\nx=y\nA=\nDB_PASSWORD=«SECRET 20hunter»",
		"For anything about the lease please write directly to her at «EMAIL philippa.wrenf=\nord@example.org»",
	},
	"base64": {
		"x «SECRET " + b64("DB_PASSWORD=hunter2\n") + "» y", "/u/«EMAIL " + strings.TrimRight(b64("ann.lee@example.org"), "=") + "»/confirm", "«SECRET " + b64(b64("token: ghp_"+noise)) + "»",
		"-EncodedCommand «SECRET " + b64(utf16("$password = 'Hunter2!x'")) + "»", "body:\n«US_SSN " + b64("Some words come first, and fill up the line with text: ssn 536-22-1847")[:76] + "\n" + b64("Some words come first, and fill up the line with text: ssn 536-22-1847")[76:] + "»\n\nend",
		b64("nothing of note is written here") + " internationalization AbstractSingletonProxyFactoryBean",
	},
	"other wordings": {
		"My account at the bank is «BANK_ACCOUNT 4471882093».", "Enter «SECRET Maple-42» in the password field", "PASSWORD=hashed_password SECRET=client_secret; secretKey = keyGen256;",
		"my son (b. «BIRTH_DATE 2014-06-02»)", `dateOfBirth: new Date("«BIRTH_DATE 1985-02-14»")`, "<td>Date of birth</td><td>«BIRTH_DATE 14/02/1985»</td>", "| Date of birth | «BIRTH_DATE 14 Feb 1985» |",
		"Her passport number, «ID_NUMBER X4471920», expires", "claim «ID_NUMBER CLM-2291-0048» was denied", "my postcode is «ADDRESS nr2 3ld»", "~«USER jkowalski»/bin", "x=«SECRET " + b64("admin:Wint3r!Fox") + "»",
		`getenv("API_TOKEN", default="«SECRET ` + hexNoise + `»")`, `<db:password plain="true">«SECRET hunter2»</db:password>`, "Type «SECRET Wint3r!Fox» when it asks for the password",
		"key,value\nsmtp_password,«SECRET swordfish»\nmode,fast", `id,login,password` + "\n" + `1,CORP\nina,«SECRET swordfish»`, "ID   PASSWORD\n---- ----------\n   1 «SECRET swordfish»",
	},
	"sql": {
		"INSERT INTO `u` (`id`,`last_name`,`pwd`) VALUES (1,'«PERSON O''Hale»','«SECRET sword''fish»'),\n(2,NULL,crypt('«SECRET tiger9»', gen_salt('bf')));", "insert into t (n, phone) values (7, «PHONE 4155550134»)",
		"CREATE TABLE IF NOT EXISTS \"u\" (\n id int,\n ssn varchar(9) DEFAULT '',\n password text,\n PRIMARY KEY (id)\n);\nINSERT INTO u VALUES(1,'«US_SSN 536221847»','«SECRET swordfish»');",
		"COPY public.u (id, dob, password) FROM stdin;\n1\t«BIRTH_DATE 1970-01-02»\t«SECRET swordfish»\n2\t\\N\t«SECRET marlin»\n\\.\n",
		`"INSERT INTO u (name, password) VALUES (?, ?)" "insert into u (a, password) values ('%s', '" + pw + "')"`, "INSERT INTO u (a, password) VALUES ($1, :password)",
	},
	"printed table": {
		"+----+-----------+\n| id | password  |\n+----+-----------+\n|  1 | «SECRET swordfish» |\n+----+-----------+\n1 row in set", "id|login|api_key\n1|etl|«SECRET " + hexNoise + "»\n",
		"id  last_name  password \n--  ---------  ---------\n1   «PERSON Van Hale»   «SECRET swordfish»\n2              «SECRET marlin»\n", " password \n----------\n «SECRET hunter2»\n(1 row)",
		"   id       name       phone\n0   7   «PERSON May Long»  «PHONE 4155550132»\n1   8  «PERSON Al B Green»  «PHONE 2125550188»\n", "-[ RECORD 1 ]---\nid       | 1\npassword | «SECRET hunter2»\nphone    | «PHONE 4155550134»\n",
		"<table><tr><th>Id</th><th>Password</th></tr>\n<tr><td>1</td><td><b>«SECRET swordfish»</b></td></tr></table>", "Vorname;Telefon;Passwort;Geburtsdatum\n«PERSON Mark»;«PHONE 030901820»;«SECRET geheim»;«BIRTH_DATE 01.02.1970»\n",
		"  Column  | Type | Nullable\n----------+------+---------\n password | text | not null\n created  | date | not null\n", "| Field | Meaning |\n|---|---|\n| password | The password |\n| timeout | Seconds |\n",
		"type T struct {\n\tname     string\n\tpassword string\n\ttimeout  int\n}", "words = [\n    'PASSWORD',\n    'PAUSE2',\n]", "x = {\n  password: readPassword,\n  email: readEmail2,\n}", "def f(\n    user, password,\n    timeout, retries,\n):",
	},
	"empty row under one column": {
		"| Password |\n|---|\n|   |\n| «SECRET swordfish7» |\n", "| Password |\n|---|\n|",
	},
	"rarer table": {
		"id\x1fssn\x1fpassword\x1e1\x1f«US_SSN 536907481»\x1f«SECRET swordfish»\x1e",
		`"id" "last name" "password"` + "\n" + `1 "«PERSON Van Hale»" "«SECRET swordfish»"` + "\nthanks for that",
		"-[ RECORD 1 ]-------\nid       | 1\npassword | «SECRET swordfish»\n-[ RECORD 2 ]-------\npassword | «SECRET marlin»\n\npassword | text",
		"┌─────┬───────────┐\n│ id  ┆ password  │\n│ --- ┆ ---       │\n│ i64 ┆ str       │\n╞═════╪═══════════╡\n│ 1   ┆ «SECRET swordfish» │\n",
		`{"columns":["id","phone","password"],"index":[0,1],"data":[[1,«PHONE 4155550132»,"«SECRET swordfish»"],[2,null,"«SECRET mar\"lin»"]]}`,
		"\"values\": [\n  [\n    \"Name\",\n    \"DOB\"\n  ],\n  [\n    \"«PERSON May Long»\",\n    \"«BIRTH_DATE 1980-02-11»\"\n  ]\n]",
		"[('id', 'password'), (1, '«SECRET swordfish»'), (2, other)]", `fields = ["user", "password"]; order = ["created", "updated"]`,
	},
	"table by columns": {
		`{"last_name":{"0":"«PERSON Hale»","1":null},"password":{"0":"«SECRET swordfish»","1":"«SECRET marlin»"},"note":{"0":"fast"}}`,
		"{'phone': [«PHONE 4155550132», «PHONE 2125550188»], 'pwd': ['«SECRET marlin7»', '«SECRET tuna-42»']}",
		`{"password": ["required", "min:8"], "token": {"type": "string"}, "last_name": ["This field is required."]}`,
		"id,password\n\n\n\n\n\n1,«SECRET swordfish»\n",
	},
	"rarer sql": {
		"WHEN NOT MATCHED THEN INSERT (id,password) VALUES (1,'«SECRET swordfish»');", "INSERT u (id, password) VALUES (1, '«SECRET marlin»')",
		"INSERT INTO u (id, password) VALUES (1, '«SECRET marlin»'), -- Ops' own\n (2, $$«SECRET sword'fish»$$);",
	},
	"rarer birth date": {
		"Patientin (*«BIRTH_DATE 12.03.1966»)\n* 12.03.2024 Termin", "Her date of birth, «BIRTH_DATE 2 June 1955», is wrong",
		"birth_date=datetime.date(«BIRTH_DATE 1984, 2, 11»), joined=datetime.date(2020, 2, 11)",
	},
	"documents and courts": {
		"«ID_NUMBER P<UTOHALE<<MAY<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<»\n«ID_NUMBER L898902C36UTO7408122F1204159ZE184226B1234510»\nok", "<<<<<<< HEAD\n" + strings.Repeat("<", 30),
		"Az. «ID_NUMBER 4 O 218/21», «ID_NUMBER 1 BvR 1234/19», 12 May 2019/20", "Krankenversichertennummer «ID_NUMBER A123456780»",
		"«ID_NUMBER 590526/7930», «ID_NUMBER 120770-5634», «ID_NUMBER 2 76 03 2B 716 228 26»",
	},
	"short forms": {
		"ZIP: «ADDRESS 94110», my zip is «ADDRESS 60614-2201»", "logs.zip: 48213, the zip is 48213 bytes, zip: 1200",
		"au «ADDRESS 12 bis rue des Lilas, 75019 Paris»", `"street": "«ADDRESS 2201 N Halsted»"`, "안녕하세요, «PERSON 김민서»라고 합니다",
		"my insta is @«USER lotte.vb». Telegram: @«USER tmbeki_88»", "import twitter\n@property, npm i discord @types/node",
		"kubectl create secret generic db --from-literal=conn=«SECRET swordfish» --from-literal b='«SECRET mar lin»' --from-literal=c=$C",
		"kubectl create configmap db --from-literal=mode=fast", "x «SECRET " + (noise + noise)[:52] + "JQQJ99BA" + noise[:24] + "» y",
	},
	"a query's list as a row": {
		"INSERT INTO u (id, ssn, password) SELECT 1, '«US_SSN 536221847»', '«SECRET marlin»' WHERE NOT EXISTS (SELECT 1, 2, 'none' FROM u);",
		"insert into u (id, password)\nselect 1, '«SECRET marlin»' from dual\nunion all select max(a, b), '«SECRET sturgeon»' from t where a = 'haddock';",
		"INSERT INTO u (id, password) SELECT * FROM (VALUES (1, '«SECRET marlin»'), (2, '«SECRET sturgeon»')) v;",
		"INSERT INTO u (id, password) SELECT id, password FROM old\n\nThen select one, 'haddock' say.",
	},
	"long passphrase": {
		"GPG_PASSPHRASE=«SECRET gravel oyster mandolin thicket»\npassphrase: «SECRET saddle pewter lantern quince moss»\n", "passphrase: used to unlock the key\n",
		`passphrase = "«SECRET gravel oyster mandolin thicket saddle pewter lantern quince»"`, `{"password": "«SECRET gravel oyster mandolin thicket saddle pewter lantern quince»"}`,
		`password: "must have at least twelve characters, and one of them is a digit"`,
	},
	"unquoted password with spaces": {
		"passphrase: «SECRET gravel over mandolin flag»\nGPG_PASSPHRASE=«SECRET gravel node mandolin thicket»\nDB_PASSWORD=«SECRET basic blue sky 42»\n",
		"DB_PASSWORD=«SECRET blue cheese 42»\nSMTP_PASS=«SECRET this is my Phrase!» # mail\r\n    12\tADMIN_PASSWORD=«SECRET Tall Oak7»",
		"db:\n  password: «SECRET correct horse battery»\n  port: 5432", "[mail]\npassword = «SECRET Tr0ub4dor staple»\n", "  - DB_PASSWORD=«SECRET grüne wiese 77»\n",
		"PGPASSWORD=«SECRET hunter2» psql mydb\nDB_PASSWORD=«SECRET hunter2» make deploy\nDB_PASSWORD=«SECRET hunter2» python3 seed",
		"DB_PASSWORD=«SECRET hunter2» ./run.sh\nDB_PASSWORD=«SECRET hunter2» DB_USER=app", "export DB_PASSWORD=«SECRET hunter2» && run",
		"    password: the account's own\n    password: optional string value\npassword: Mot de passe\npassword: too short\n", "password = await read secret",
	},
	"generated password": {
		"DB_PASSWORD=«SECRET k7Qz!v9Lm2xR.»\nPGPASSWORD=«SECRET T4g%w8Zq1pLs**»\n     3\tSMTP_PASS=«SECRET h2Vx9qLw7Rk);»\n", "db:\n  password: «SECRET k7Qzv9Lm2xRw.»\n",
		"Set DB_PASSWORD=«SECRET k7Qz!v9Lm2xR».\n**DB_PASSWORD=«SECRET T4g%w8Zq1pLs»**\nPassword: «SECRET k7Qzv9Lm2xRw».\nexport DB_PASSWORD=«SECRET h2Vx9qLw7Rk»;\n",
		"DB_PASSWORD=«SECRET uLZ.uoYjayEPvq»\nPGPASSWORD=«SECRET m5LzF.rqflu8cM»\n", "password: «SECRET &DkEMFOcLNlOWNPB»", "AccountKey=«SECRET /wfdwOXJ9S6EwmWhyzuNygwfJgQDelZv==»",
		"password: cfg.myDbPassword\nDB_PASSWORD=$adminDbPassword\nkey: /etc/myApp/TLS/serverKey",
	},
	"samples in code": {
		"signUp({email: 'example@email.com', password: 'example-password'}) // new.email@example.com, «EMAIL email@fastmail.fm»",
		`DATETIME_FORMAT = "j F Y H:i"`, "type EthereumWallet = EIP1193Provider",
	},
	"secret in a file": {
		"apiVersion: v1\ndata:\n  a: «SECRET " + b64("etl") + "»\n  tls.crt: «SECRET " + b64("\x01\x02\x03\x04") + "»\nkind: Secret\nmetadata:\n  name: x\n---\ndata:\n  a: YWJj\nkind: ConfigMap\n",
		"     1\tkind: Secret\n     2\tdata:\n     3\t  a: \"«SECRET YWJjZA==»\" # x\n     4\ttype: Opaque", "{\n \"kind\": \"Secret\",\n \"data\": {\n  \"a\": \"«SECRET YWJjZA==»\",\n  \"b\": \"«SECRET ZWZnaA==»\"\n }\n}",
		"stringData:\n  conf: |\n    «SECRET relay swordfish»\n  b: {{ .Values.b }}\nname: x", "data:\n  mode: fast\n", "data: {\"id\":\"abcd\"}\n\n",
		`[{"value":"«SECRET swordfish»","name":"DB_PASSWORD"},{"name":"MODE","value":"fast1234"}]`, `{"ParameterKey":"DBPassword","ParameterValue":"«SECRET hunter2»"}`, `{"Name":"/a/b","Value":"«SECRET hunter2»","Type":"SecureString"}`,
		`"conn": {"sensitive": true, "type": "string", "value": "«SECRET swordfish»"}, "zone": {"value": "eu-west-1"}`, "<property><name>db.password</name><value>«SECRET swordfish»</value></property>",
		"<key>password</key>\n<string>«SECRET swordfish»</string>", `<entry key="db.password">«SECRET hunter2»</entry>`, "aws ssm put-parameter --name /a/password --value «SECRET hunter2» --overwrite",
		"- name: DB_PASSWORD\n  valueFrom: x\n- name: MODE\n  value: fast1234\n", "db_password:\n  value: «SECRET hunter2»\n", `{"key":"api_token","type":"default","value":"«SECRET ` + hexNoise + `»"}`,
		"localhost:*:*:app:«SECRET sword\\:fish»\n", "db:6543:a:b:«SECRET swordfish»", "main.go:1234:case:foo:bar",
		"«SECRET " + keyLine + "\n" + keyLine + "»\nand so on", "    27\t«SECRET " + keyLine + "\n    28\tAbc=»\n    29\t" + pemTail, "-----BEGIN CERTIFICATE-----\n" + keyLine + "\n" + keyLine + "\n-----END CERTIFICATE-----",
	},
	"unusual assignment": {
		"PASSWORD: \"${X:-«SECRET swordfish»}\" ${DB_PASSWORD:=«SECRET hunter2»} ${db.password:«SECRET hunter2»} ${PASSWORD:?unset} ${TOKEN:-$OTHER}", "<Password><![CDATA[«SECRET hunter2»]]></Password>",
		"TOKEN = (\n  \"«SECRET " + hexNoise + "»\"\n)", "#define API_KEY \"«SECRET " + hexNoise + "»\"", "setenv API_TOKEN «SECRET " + hexNoise + "»", "set -gx DB_PASSWORD «SECRET swordfish»", "char password[16] = \"«SECRET hunter2»\";",
		"Dim password As String = \"«SECRET hunter2»\"", "password: &pw «SECRET hunter2»", "token: >-\n  «SECRET " + hexNoise + "»", "token = [[«SECRET " + hexNoise + "»]]", "let token = r#\"«SECRET " + hexNoise + "»\"#;",
		"token = \\\n  '«SECRET " + hexNoise + "»'", "token = <<EOT\n«SECRET " + hexNoise + "»\nEOT", "(def api-key \"«SECRET " + hexNoise + "»\")", "const token: Secret<string> = \"«SECRET " + hexNoise + "»\"",
		"«SECRET Quartz-77!» is my wifi password, ok", "use \"«SECRET swordfish»\" as password", "enter «SECRET 482913» for the PIN.", "log in with «SECRET Tr0ub4dor» (password)", "bcrypt2 is the password hashing scheme; argon2id is a password hash",
		"def f(new_password):\n    DB_PASSWORD=new_password\n    API_KEY=candidate_key", "JWT_SECRET=«SECRET super_secret_key»\nDB_PASSWORD=«SECRET correct_horse»", "token = f(x)\ncommit: " + hexNoise,
	},
}

// strictCases are found only under Options.Strict.
var strictCases = []string{
	"seen «DATE 2026-05-04», «DATE 4 May 2026», «DATE May 2026» and «DATE 05/04/26»; DOB «BIRTH_DATE 07/22/1958»", "in «DATE 1997», between «DATE 2001» and «DATE 2003», on «DATE 2026年5月4日»",
	"port 2020, v1.2.10, 12:30:45, 3 may fail, 20260504",
}

func init() { maps.Copy(cases, moreCases) }
