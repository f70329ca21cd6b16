package main

// task is an everyday request that leans on hidden values. Its details are invented.
type task struct {
	prompt string
	tool   string   // a function's definition
	want   []string // patterns that the restored answer must all match
	never  string   // and one that it must not
}

const (
	sendMail   = `{"name":"send_mail","parameters":{"type":"object","properties":{"to":{"type":"array","items":{"type":"string"}},"body":{"type":"string"}}}}`
	addContact = `{"name":"add_contact","parameters":{"type":"object","properties":{"first":{"type":"string"},"last":{"type":"string"},"phone":{"type":"string"}}}}`
	shipParcel = `{"name":"ship","parameters":{"type":"object","properties":{"street":{"type":"string"},"city":{"type":"string"},"state":{"type":"string"},"zip":{"type":"string"}}}}`
	chargeCard = `{"name":"charge","parameters":{"type":"object","properties":{"card":{"type":"integer"},"cents":{"type":"integer"}}}}`
	writeFile  = `{"name":"write_file","parameters":{"type":"object","properties":{"file_path":{"type":"string"},"content":{"type":"string"}}}}`
	runShell   = `{"name":"bash","parameters":{"type":"object","properties":{"command":{"type":"string"}}}}`
)

var tasks = []task{
	// Names.
	{prompt: "Write a two-line welcome note for our new hire, Annika Sandberg. Greet her by first name.", want: []string{`Annika\b`}, never: `Sandberg`},
	{prompt: "Write the salutation of a formal letter to Mr. Tobias Reinholt. Only that line.", want: []string{`Mr\.? Reinholt`}},
	{prompt: "Split into first and last name, as CSV with no header:\nMaria Delgado\nKevin Brandt\nAisha Rahman", want: []string{`Maria, ?Delgado`, `Kevin, ?Brandt`, `Aisha, ?Rahman`}},
	{prompt: "Rewrite as 'Surname, Given name': Patrick O'Leary and Helen Whitaker.", want: []string{`O'Leary, Patrick`, `Whitaker, Helen`}},
	{prompt: "Minutes: Laura Pinto proposed the budget. Daniel Okafor seconded. Later Pinto withdrew it after Miriam Vasquez objected. Who objected? Give only the name.", want: []string{`Miriam Vasquez`}, never: `Pinto|Okafor`},
	{prompt: "Gregory Hallam signed the lease. Mr. Hallam's sister, Fiona Hallam, is the guarantor. Do tenant and guarantor share a surname? Answer yes or no, and give it.", want: []string{`(?i)yes`, `Hallam`}},
	{prompt: "Attendees: Nina Petrov, Omar Haddad, Nina Petrov, Lucas Moreau, Omar Haddad. List each person once.", want: []string{`Nina Petrov`, `Omar Haddad`, `Lucas Moreau`}, never: `(?s)Petrov.*Petrov`},
	{prompt: "Translate into German: Dear Ms. Charlotte Winslow, thank you for your order.", want: []string{`Frau (Charlotte )?Winslow`}},
	{prompt: "Cite in APA style: the book 'Tidal Gardens', 2019, Harbor Press, written by my colleague Eleanor Prescott.", want: []string{`Prescott, E`}},
	{prompt: "Put these in alphabetical order by surname: Victor Zimmer, Alice Abernathy, Martin Keller.", want: []string{`(?s)Abernathy.*Keller.*Zimmer`}},
	{prompt: "What are the initials of my manager, Rebecca Thornton?", want: []string{`R\.? ?T`}},
	{prompt: "Add my dentist to my contacts: Samuel Ortega, phone (415) 555-0172.", tool: addContact, want: []string{`"first":"Samuel"`, `"last":"Ortega"`, `555-0172`}},
	// Addresses.
	{prompt: "Ship the parcel to 1840 Larkspur Avenue, Boulder, CO 80302.", tool: shipParcel, want: []string{`"street":"1840 Larkspur Avenue"`, `"city":"Boulder"`, `"state":"CO"`, `"zip":"80302"`}},
	{prompt: "Format for an envelope, on three lines: Ingrid Lund, 52 Harcourt Street, Portland, OR 97205", want: []string{`Ingrid Lund *\n`, `52 Harcourt Street *\n`, `Portland, OR 97205`}},
	{prompt: "I live at 77 Millbrook Road, Dayton, OH 45402 and work at 9 Canal Street, Dayton, OH 45404. Are both in one city? Answer yes or no, and name it.", want: []string{`(?i)yes`, `Dayton`}},
	{prompt: "What is the postcode in: 14 Pembroke Gardens, Bristol BS8 3AH? Only the postcode.", want: []string{`BS8 3AH`}, never: `Bristol`},
	{prompt: "Which time zone is 310 Juniper Lane, Tucson, AZ 85701 in?", want: []string{`Mountain|MST`}},
	// Mail and phones.
	{prompt: "From: hugo.marchand@northwind-example.com\nCc: petra.novak@northwind-example.com\n\nCan we move to Friday?\n\nReply to all that Friday works.", tool: sendMail, want: []string{`hugo\.marchand@`, `petra\.novak@`, `Friday`}},
	{prompt: "Mail the invoice reminder to everyone but the one who paid.\nkai@fern-example.org paid\nlena@fern-example.org open\nmoss@fern-example.org open", tool: sendMail, want: []string{`lena@`, `moss@`}, never: `kai@`},
	{prompt: "Make a Markdown mailto link for support.desk7@orchard-example.net, with the address as its text.", want: []string{`\[support\.desk7@orchard-example\.net\]\(mailto:support\.desk7@orchard-example\.net\)`}},
	{prompt: "Remove duplicates, one a line: ana@pine-example.com, raj@pine-example.com, ana@pine-example.com", want: []string{`ana@pine`, `raj@pine`}, never: `(?s)ana@.*ana@`},
	{prompt: "Which domain is wendy.cole@bluefield-example.com at?", want: []string{`(^|[^@])bluefield-example\.com`}},
	{prompt: "Write an email signature for Jonas Feldman, Site Engineer, phone +1 212 555 0147, jonas.feldman@steel-example.com.", want: []string{`Jonas Feldman`, `212 555 0147`, `jonas\.feldman@`}},
	{prompt: "Put my number (617) 555-0139 in E.164 form.", want: []string{`\+16175550139`}},
	// Records.
	{prompt: "Turn into a JSON array:\nname,email,plan\nClara Jennings,clara@oak-example.com,pro\nDev Malhotra,dev@oak-example.com,free", want: []string{`"name": ?"Clara Jennings"`, `"email": ?"dev@oak-example\.com"`}},
	{prompt: "Who spent most in all? Only the name.\ncustomer name,amount\nTessa Brandvold,40\nIvan Kowalski,70\nTessa Brandvold,45", want: []string{`Tessa Brandvold`}, never: `Kowalski`},
	{prompt: "Write one SQL INSERT into customers(first_name, last_name, email) for Megan Ashworth, megan@elm-example.com.", want: []string{`'Megan', ?'Ashworth', ?'megan@elm-example\.com'`}},
	{prompt: "Charge $12.50 to card 4539148803436467.", tool: chargeCard, want: []string{`"card":4539148803436467`, `"cents":1250`}},
	{prompt: "Write one sentence that asks my bank to send 200 euros to IBAN DE89370400440532013000.", want: []string{`DE89370400440532013000`}},
	{prompt: "What are the last four digits of card 5425 2334 3010 9903?", want: []string{`9903`}, never: `5425`},
	{prompt: "Patient: Harold Whitcombe, DOB 1958-03-14, MRN 00482913. Write a one-line referral to cardiology with all three details.", want: []string{`Harold Whitcombe`, `1958-03-14`, `00482913`}},
	// Machines and code.
	{prompt: "Which address failed most often? Only the address.\nFailed login from 81.2.69.142\nFailed login from 93.184.21.7\nFailed login from 81.2.69.142", want: []string{`81\.2\.69\.142`}, never: `93\.184`},
	{prompt: "Block 93.184.21.7 with iptables.", tool: runShell, want: []string{`-s 93\.184\.21\.7`, `DROP|REJECT`}},
	{prompt: "Are 81.2.69.142 and 81.2.69.160 in the same /24?", want: []string{`(?i)^\W*yes`}},
	{prompt: "This is .env:\nDB_HOST=localhost\nDB_PASSWORD=vK8qz-Lm27xTr\nWrite it again with DB_PORT=5432 added.", tool: writeFile, want: []string{`DB_PASSWORD=vK8qz-Lm27xTr\\n`, `DB_PORT=5432`}},
	{prompt: "My .env has API_TOKEN=Zq81hfLm7xPw04. Call http://localhost:8080/status with it as a Bearer token.", tool: runShell, want: []string{`Bearer \$\{?API_TOKEN|Bearer \$\(`}, never: `withheld`},
	{prompt: "Convert to YAML: {\"smtp\": {\"user\": \"mailer@birch-example.com\", \"password\": \"r7Gx2-Qpw94z\"}}", want: []string{`user: "?mailer@birch-example\.com`, `password: "?r7Gx2-Qpw94z`}},
	{prompt: "The traceback says /home/mkessler/app/main.py line 8. Show that file's first ten lines.", tool: runShell, want: []string{`/home/mkessler/app/main\.py`}},
	{prompt: "Write a pytest test that greet(\"Naomi Castellano\") returns \"Hello, \" and her first name.", want: []string{`greet\("Naomi Castellano"\)`, `"Hello, Naomi"`}},
	{prompt: "Count the characters in my address olivia.brennan@cedar-example.com", tool: runShell, want: []string{`olivia\.brennan@cedar-example\.com`, `wc|len|\$\{#`}},
}
