package number

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tunic/core/detect/internal/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// need is what a noun needs after it to be the label of a number.
type need uint8

const (
	needsNothing  need = iota // MRN 00731594
	needsLength               // it is also a word or a name in code, so only a long value counts
	needsLink                 // zip code: 94110
	needsKey                  // it is also a file type, so it counts only as the name of a member or a column
	needsID                   // patient_id, claim no.
	needsSpacedID             // "Customer ID" on a form, but not customer_id in a database
	needsNumber               // file no.
)

// label is what the words before a value say that it is.
type label struct {
	category scan.Category
	need     need
}

// labelLists holds nouns and phrases, whose words are joined by underscores.
var labelLists = map[label]string{
	{scan.IDNumber, needsNothing}: `mrn npi passport passports pasaporte passaporte passaporto passeport reisepass paspoort paszport паспорт паспорта
		medicare medicaid nhs nino national_insurance medical_record med_rec health_card id_card identity_card national_id green_card residence_permit
		driver_license driver_licence drivers_license drivers_licence driving_license driving_licence license_plate licence_plate number_plate
		führerschein permis_de_conduire rijbewijs licencia_de_conducir personalausweis ausweis steuer_id steuerid steueridentifikations idnr
		sozialversicherungs rentenversicherungs krankenversicherungs versicherten aktenzeichen kennzeichen codice_fiscale tessera_sanitaria
		carta_d_identità carte_d_identité carte_vitale sécurité_sociale seguridad_social seguro_social cédula cnpj cpf curp cuil cuit dni dowodu dowód identifikations pesel
		personnummer fødselsnummer henkilötunnus hetu kennitala isikukood asmens_kodas personas_kods rodné_číslo burgerservice rijksregister
		aadhaar aadhar nric hkid mykad cnic iqama emirates_id kimlik tckn снилс инн іпн егн αφμ αμκα teudat_zehut ת_ז תעודת_זהות الهوية السفر الإقامة आधार
		social_insurance tax_file tax_id taxid voter_id npwp cccd cmnd ppsn jmbg personal_identity personal_identification id_number id_no`,
	{scan.IDNumber, needsLength}: `bsn nif nie nir nss ine rut rg cnh pis cnp oib egn afm amka nip inn snils ahv avs svnr insz niss cpr pps tfn ird
		nhi ohip sin nas ein utr nin bvn nik ktp pan uan dln mbi hicn ni tc taj ssnit`,
	{scan.IDNumber, needsID}: `patient employee student staff member membership subscriber beneficiary insured insurance policyholder claim
		applicant candidate voter taxpayer tax national citizen resident personal identity identification health medical chart hospital admission
		prescription inmate prisoner alien pension payroll personnel enrollment enrolment veteran pupil
		paciente patienten mitarbeiter matrikel steuer versicherungs mitglieds pass fiscal contribuinte assuré afiliado матрикул полис`,
	{scan.IDNumber, needsSpacedID}: `case cases application applications policy customer client docket license licence permit visa certificate
		complaint appeal loan mortgage encounter government social_security`,
	{scan.IDNumber, needsNumber}: `mr dl accession specimen file record registration reference matter plate group plan rx report incident dossier requête expediente póliza
		historia processo pratica kunden fall akten schaden vertrags polis cliente sinistre siniestro`,
	{scan.BankAccount, needsNothing}: `bank_account checking_account savings_account current_account sort_code routing_number bsb clabe iban
		bankkonto rekening bankgiro cuenta_bancaria conta_corrente conto_corrente compte_bancaire`,
	{scan.BankAccount, needsLength}: `account acct a_c acc checking savings routing aba konto kto blz cuenta conta compte conto cbu счёт счет счета счёта`,
	{scan.BankAccount, needsNumber}: `transit`,
	{scan.DeviceID, needsNothing}:   `imei imsi iccid meid udid idfa gaid mac_address bssid`,
	{scan.DeviceID, needsLength}:    `vin mac wallet wallet_address bitcoin btc ethereum eth solana monero xmr litecoin usdt btc_address bitcoin_address sol_address`,
	{scan.DeviceID, needsSpacedID}:  `device advertising`,
	{scan.DeviceID, needsNumber}:    `serial`,
	{scan.BirthDate, needsNothing}: `dob d_o_b birth birthdate birthday bday dateofbirth birth_date birth_day birth_dt born geboren geb geburtsdatum geburtstag
		né née naissance nacido nacida nacimiento nascido nascida nascimento nato nata nascita geboortedatum urodzenia urodzony urodzona född
		födelsedatum født fødselsdato syntymäaika doğum doğum_tarihi рождения родился родилась народження الميلاد לידה जन्म जन्म_तिथि`,
	{scan.Address, needsNothing}: `postcode post_code eircode postleitzahl plz code_postal código_postal cep`,
	{scan.Address, needsKey}:     `zip`,
	{scan.Address, needsLink}:    `zipcode zip_code postal_code postalcode pincode`,
}

// unspacedLabels are those of scripts that have no space before a number, or none between words.
var unspacedLabels = map[scan.Category][]string{
	scan.IDNumber: strings.Fields(`护照 護照 驾驶证 驾照 駕照 社保 医保 健保 病历号 病歷號 住院号 学号 學號 工号 税号 保单号 案号 证件号 身分證 身份證 车牌
		旅券 パスポート 免許 マイナンバー 個人番号 保険証 年金番号 患者番号 社員番号 学籍番号 여권 주민등록 주민번호 운전면허 건강보험 외국인등록 ประจำตัว บัตรประชาชน หนังสือเดินทาง`),
	scan.BankAccount: strings.Fields(`银行账号 银行帐号 银行账户 收款账号 对公账户 銀行帳號 銀行帳戶 口座 계좌 บัญชี`),
	scan.BirthDate:   strings.Fields(`出生 生日 生于 生於 生年月日 誕生日 생년월일 생일 วันเกิด`),
	scan.Address:     strings.Fields(`邮编 邮政编码 郵便番号 〒 우편번호`),
}

// filler is the part of a word that stands between a label's noun and its value.
type filler uint8

const (
	numberWord filler = 1 << iota
	idWord
	linkWord
	otherFiller
	thingWord // "order", "version": whatever came before, the value is not its
)

var fillers = words.Table(map[filler]string{
	numberWord:  "number numbers no nos nr num nbr nummer numer numero número numéro nº n numarası номер رقم מספר संख्या नंबर",
	idWord:      "id ids identifier code",
	linkWord:    "is are was är er ist lautet est es é è on am le el em il den это",
	otherFiller: "which now my your his her their our the a s of de du do da di del der d reads being ending in to new date td th dd dt strong span",
	thingWord: `order invoice version build line port amount total balance fee fees cost costs price limit size count length
		phone tel telephone mobile fax call room seat flight booking ticket tracking issued expires expiry expiration created updated since until
		died death admitted seen visit error status`,
})

// maxPhrase is the most words in a label.
const maxPhrase = 3

// labels is keyed by a phrase's words, the last first.
var labels = sync.OnceValue(func() map[lexicon.Key]label {
	table := map[lexicon.Key]label{}
	for l, list := range labelLists {
		for phrase := range strings.FieldsSeq(list) {
			key := lexicon.Empty
			for _, word := range slices.Backward(strings.Split(phrase, "_")) {
				key = key.AddText(word).AddASCII(' ')
			}
			table[key] = l
		}
	}
	return table
})

// labelWindow is how many bytes before a value are searched for its label.
const labelWindow = 96

// context is the words before a value, the last first.
type context struct {
	words  [10]string
	gaps   [10]string // what follows each
	count  int
	spoken string // the text that ends in a script without spaces, if one comes last
}

// readContext reads back over text as far as the start of a sentence or another number.
func readContext(text string) (c context) {
	for end := len(text); end > 0 && c.count < len(c.words); c.count++ {
		last, size := rune(0), 0
		gapEnd := end
		for ; end > 0; end -= size {
			if last, size = utf8.DecodeLastRuneInString(text[:end]); unicode.IsLetter(last) || unicode.IsMark(last) || last == '〒' {
				break
			}
			// A digit may end a name, as in IMEI1, or number it.
			if '0' <= last && last <= '9' && (end < 2 || ascii.Classes[text[end-2]]&ascii.Letter == 0 || c.count > 0) {
				return c
			}
		}
		gap := text[end:gapEnd]
		if end == 0 || !isGap(gap, c.count == 0) {
			return c
		}
		if isUnspaced(last) {
			if c.count == 0 {
				c.spoken = text[:end]
			}
			return c
		}
		start := wordStart(text[:end])
		c.words[c.count], c.gaps[c.count], end = text[start:end], gap, start
	}
	return c
}

// isGap reports whether punctuation may stand within a label, or if last between one and its value.
func isGap(gap string, last bool) bool {
	if len(gap) == 1 {
		return !ascii.OneOf(gap[0], ",;+*[{%$&\\") || !last && gap == ","
	}
	return !strings.ContainsAny(gap, ";!?{}$€£¥%+&") && !strings.Contains(gap, "\n\n") && (last || !strings.ContainsAny(gap, "\n\":=|") || strings.HasPrefix(gap, ": ") || gap == " = ") &&
		(!last || !strings.ContainsAny(gap, ",\n") || gap == ", " || strings.ContainsAny(gap, ":#") && !strings.Contains(gap, ","))
}

func isUnspaced(r rune) bool { return r >= 0x3000 && r < 0xd7a4 || 0x0e00 <= r && r < 0x0e80 }

// wordStart returns where the last word of text, which ends in a letter, starts.
func wordStart(text string) int {
	start, beyondASCII := len(text), false
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !unicode.IsLetter(r) && !unicode.IsMark(r) || isUnspaced(r) {
			break
		}
		start, beyondASCII = start-size, beyondASCII || size > 1
	}
	if beyondASCII {
		return start
	}
	return words.Last(text)
}

// phrase returns the label whose last word is the k-th, and how many words it has.
func (c *context) phrase(k int) (found label, size int) {
	key, table := lexicon.Empty, labels()
	for n, i := 1, k; n <= maxPhrase && i < c.count; i++ {
		word := c.words[i]
		if word == "s" && strings.HasSuffix(c.gaps[min(i+1, c.count-1)], "'") || word == "s" && n > 1 { // driver's
			continue
		}
		key = key.AddText(word).AddASCII(' ')
		if l, ok := table[key]; ok {
			found, size = l, i-k+1
		}
		n++
	}
	return found, size
}

// reading is a label as it stands before a value.
type reading struct {
	label
	seen   filler
	spaced bool // a space follows the noun
	apart  bool // other words stand between it and the value
	key    bool // it names a member or a column
	noun   string
}

// maxApart is how many other words may stand between a label and its value: "passport issued to me is".
const maxApart = 5

// reading returns the nearest label.
func (c *context) reading() (r reading) {
	if c.spoken != "" {
		return reading{label: label{category: unspacedLabel(c.spoken)}, seen: numberWord | linkWord}
	}
	for k := range c.count {
		word, gap := c.words[k], c.gaps[k]
		if mark := strings.Trim(gap, " :.*"); mark == "#" || mark == "№" || mark == "°" {
			r.seen |= numberWord
		}
		if k == 0 && strings.ContainsAny(gap, ":=>|\t") {
			r.seen |= linkWord
		}
		if k == 0 && gap == ", " && words.LookUp(fillers, word) != numberWord { // only "her passport number, X4471920,"
			break
		}
		if word == "b" && gap == ". " && k == 0 {
			return reading{label: label{category: scan.BirthDate}}
		}
		l, size := c.phrase(k)
		if stem := compoundStem(word); size == 0 && stem != "" {
			l, size, r.seen = labels()[lexicon.KeyOf(stem).AddASCII(' ')], 1, r.seen|numberWord
		}
		if l.category != "" {
			if size > 1 {
				r.seen |= words.LookUp(fillers, word) & (numberWord | idWord)
			}
			for i := k + size; i < min(c.count, k+size+2) && c.gaps[i] == " " && words.LookUp(fillers, c.words[i])&^(numberWord|otherFiller) == 0; i++ {
				r.seen |= words.LookUp(fillers, c.words[i]) & numberWord // número de cuenta
			}
			r.label, r.spaced, r.key, r.noun = l, strings.HasPrefix(gap, " "), strings.HasPrefix(gap, `":`), word
			return r
		}
		f := words.LookUp(fillers, word)
		if f == thingWord || f == 0 && (k > maxApart || r.seen&linkWord == 0 && (k > 0 || gap != " ")) || k > 0 && endsSentence(word, gap) {
			break
		}
		if r.seen |= f; f == otherFiller && strings.Contains(gap, "#") { // the case in #5224
			break
		} else if f == 0 {
			r.apart, r.seen = true, r.seen&linkWord
		}
	}
	return reading{}
}

func endsSentence(word, gap string) bool { return len(word) > 3 && strings.HasPrefix(gap, ". ") }

// compoundStem returns the "Kunden" of Kundennummer, or "".
func compoundStem(word string) string {
	for _, ending := range []string{"nummer", "number", "nr", "no", "num"} {
		if stem := len(word) - len(ending); stem >= 3 && strings.EqualFold(word[stem:], ending) {
			return word[:stem]
		}
	}
	return ""
}

// unspacedLabel returns the category of the label that ends text, give or take a few characters.
func unspacedLabel(text string) (category scan.Category) {
	const slack = 8 * words.HanSize
	nearest := max(0, len(text)-slack-1)
	for c, list := range unspacedLabels {
		for _, word := range list {
			if i := strings.LastIndex(text, word); i >= 0 && i+len(word) > nearest && !strings.ContainsAny(text[i:], "，。、,；0123456789") {
				category, nearest = c, i+len(word)
			}
		}
	}
	return category
}

// labelBefore returns the label of the value at i, in the text or else in its key.
func labelBefore(s *scan.Scanner, i int) reading {
	from := max(0, i-labelWindow)
	if from == 0 && s.Key != "" && ascii.ClassesOf(s.Text[:i])&(ascii.Alnum|ascii.High) == 0 {
		return labelOfName(s.Key)
	}
	if from > 0 { // the end of a word is none
		from = min(i, s.Run(from, ascii.Letter|ascii.High, i-from))
		if from == i {
			from = scan.RuneStart(s.Text, i-labelWindow)
		}
	}
	c := readContext(s.Text[from:i])
	return c.reading()
}

// labelOfName reads a JSON key or a column's name as a label.
func labelOfName(name string) reading {
	c := readContext(strings.TrimRight(name[max(0, len(name)-labelWindow):], " 0123456789_*:."))
	r := c.reading()
	if r.apart {
		return reading{}
	}
	r.seen, r.key = r.seen|linkWord, true
	return r
}

// names reports whether the label has what it needs, whatever the value.
func (r reading) names() bool {
	switch r.need {
	case needsLink:
		return r.seen&linkWord != 0
	case needsKey:
		return r.key
	case needsID:
		return r.seen&(numberWord|idWord) != 0
	case needsSpacedID:
		return r.seen&numberWord != 0 || r.seen&idWord != 0 && r.spaced
	case needsNumber:
		return r.seen&numberWord != 0
	}
	return r.category != ""
}

// cueCategories are those of the numbers that have rules of their own.
var cueCategories = map[cue]scan.Category{phoneCue: scan.Phone, cardCue: scan.CreditCard, ssnCue: scan.USSSN, cnIDCue: scan.CNID}

// Labelled returns the category of the numbers or dates in a column of this name, or "".
func Labelled(name string) scan.Category {
	if r := labelOfName(name); r.names() && (r.need != needsLength || r.category != scan.IDNumber || len(name) <= len("nif_number")) {
		return r.category
	}
	// The cue has to be the last word: "phone model" and "call type" hold no numbers.
	rest, last := words.Pop(name)
	for last != "" && (words.LookUp(fillers, last) == numberWord || words.LookUp(phoneLabels, last) && ascii.ContainsFold(rest, "phone", "tel") || strings.EqualFold(last, "security")) {
		rest, last = words.Pop(rest)
	}
	if stem := compoundStem(last); stem != "" {
		last = stem
	}
	if ascii.ClassesOf(name)&ascii.High != 0 {
		c, _ := lastCue(strings.NewReplacer("é", "e", "ó", "o").Replace(name), true)
		return cueCategories[c]
	}
	if words.LookUp(verbCues, last) {
		return ""
	}
	return cueCategories[words.LookUp(cues, last)]
}

// verbCues announce a number in a sentence, but name no column of them.
var verbCues = words.Set(`call calls called calling dial ring text texts message messages signal desk reach reached reachable answering
	paid credit debit discover identity ss soc`)

// Fits reports whether a cell under a label of the category has the form of such a value.
func Fits(category scan.Category, text string) bool {
	digits := countDigits(text)
	switch {
	case len(text) > maxIdentifier || strings.ContainsAny(text, "*$€£%@_=:\"\\") || isDecimal(text):
		return false
	case category == scan.BirthDate:
		return digits >= 5
	case IsDate(text):
		return false
	case category == scan.Phone || category == scan.USSSN:
		return digits >= minNumber && digits*2 > len(text)
	case category == scan.CreditCard || category == scan.CNID:
		return digits >= 12
	case category == scan.Address:
		return digits >= 2 && len(text) >= 4 && len(text) <= 10
	}
	return digits >= 4 && len(text) >= 5 && digits*4 >= len(text)
}
