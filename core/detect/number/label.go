package number

import (
	"slices"
	"strings"
	"sync"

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
	needsKey                  // it is also a file type, so in running text only an American postcode counts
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
		sozialversicherungs rentenversicherungs krankenversicherungs krankenversicherten kvnr versicherten aktenzeichen kennzeichen codice_fiscale tessera_sanitaria
		carta_d_identità carte_d_identité carte_vitale sécurité_sociale seguridad_social seguro_social cédula cnpj cpf curp cuil cuit dni dowodu dowód identifikations pesel
		personnummer fødselsnummer henkilötunnus hetu kennitala isikukood asmens_kodas personas_kods rodné_číslo burgerservice rijksregister
		aadhaar aadhar nric hkid mykad cnic iqama emirates_id kimlik tckn снилс инн іпн егн αφμ αμκα teudat_zehut ת_ז תעודת_זהות الهوية السفر الإقامة आधार
		social_insurance tax_file tax_id taxid voter_id npwp cccd cmnd ppsn jmbg travel_document uhid nhi uscis personal_identity personal_identification id_number id_no`,
	{scan.IDNumber, needsLength}: `bsn nif nie nir nss ine rut rg cnh pis cnp oib egn afm amka nip inn snils ahv avs svnr insz niss cpr pps tfn ird
		ohip sin nas ein utr nin bvn nik ktp pan uan dln mbi hicn ni taj ssnit`,
	{scan.IDNumber, needsID}: `patient employee student staff member membership subscriber beneficiary insured insurance policyholder claim
		applicant candidate voter taxpayer tax national citizen resident personal identity identification health medical chart hospital admission
		prescription inmate prisoner alien pension payroll personnel enrollment enrolment veteran pupil
		paciente patienten mitarbeiter matrikel steuer versicherungs mitglieds pass fiscal contribuinte assuré afiliado матрикул полис`,
	{scan.IDNumber, needsSpacedID}: `case cases application applications policy customer client docket license licence permit visa
		complaint appeal loan mortgage encounter government social_security`,
	{scan.IDNumber, needsNumber}: `mr dl sv accession specimen file record registration reference matter plate group plan rx report incident dossier requête expediente póliza
		historia processo pratica kunden fall akten schaden vertrags polis cliente sinistre siniestro`,
	{scan.BankAccount, needsNothing}: `bank_account checking_account savings_account current_account sort_code routing_number bsb clabe iban
		bankkonto rekening bankgiro cuenta_bancaria conta_corrente conto_corrente compte_bancaire`,
	{scan.BankAccount, needsLength}: `account acct a_c acc checking savings routing aba rib konto kto blz cuenta conta compte conto cbu счёт счет счета счёта`,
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
