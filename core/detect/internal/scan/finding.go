package scan

// Category is a kind of value, as it appears in labels and policies.
type Category string

// The built-in categories, as rules report them. Package detect has their table.
const (
	Email       Category = "EMAIL"
	Phone       Category = "PHONE"
	CNPhone     Category = "CN_PHONE"
	CNID        Category = "CN_ID"
	USSSN       Category = "US_SSN"
	CreditCard  Category = "CREDIT_CARD"
	IBAN        Category = "IBAN"
	IPAddress   Category = "IP_ADDRESS"
	Secret      Category = "SECRET"
	Person      Category = "PERSON"
	Address     Category = "ADDRESS"
	User        Category = "USER"
	Host        Category = "HOST"
	Term        Category = "TERM"
	BirthDate   Category = "BIRTH_DATE"
	IDNumber    Category = "ID_NUMBER"
	BankAccount Category = "BANK_ACCOUNT"
	DeviceID    Category = "DEVICE_ID"
	Org         Category = "ORG"
	Place       Category = "PLACE"
	Date        Category = "DATE"
	Base64      Category = "BASE64"
)

// Finding is one value. Start and End are byte offsets on rune boundaries.
type Finding struct {
	Start, End int
	Category   Category
	Rule       string
}
