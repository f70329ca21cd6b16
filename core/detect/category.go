package detect

import "tunic/core/detect/internal/scan"

// Category is a kind of value, as it appears in labels and policies.
type Category = scan.Category

// The built-in categories.
const (
	Email       = scan.Email
	Phone       = scan.Phone
	CNPhone     = scan.CNPhone
	CNID        = scan.CNID
	USSSN       = scan.USSSN
	IDNumber    = scan.IDNumber
	CreditCard  = scan.CreditCard
	IBAN        = scan.IBAN
	BankAccount = scan.BankAccount
	IPAddress   = scan.IPAddress
	DeviceID    = scan.DeviceID
	Secret      = scan.Secret
	Person      = scan.Person
	BirthDate   = scan.BirthDate
	Address     = scan.Address
	User        = scan.User
	Host        = scan.Host
	Term        = scan.Term // one of Options.Always
	Org         = scan.Org
	Place       = scan.Place
	Date        = scan.Date
	Base64      = scan.Base64 // a file inside a text; see Options.Files
)

// Group is a set of kindred categories, which the app shows in one colour.
type Group uint8

// The groups.
const (
	OwnGroup Group = iota // the user's terms and patterns
	ContactGroup
	PersonalGroup
	DocumentGroup
	MachineGroup
	CredentialGroup
)

// CategoryInfo is all that is known of a category.
type CategoryInfo struct {
	Category Category
	Title    string // as people are shown it
	Group    Group
	Strict   bool // found only under Options.Strict

	rank int                            // of two rules that found the same text, the lower wins
	mask func(characters []rune) string // nil keeps nothing
}

// categories is in the order in which people are shown them.
var categories = []CategoryInfo{
	{Category: Email, Title: "Email addresses", Group: ContactGroup, rank: 12, mask: maskEmail},
	{Category: Phone, Title: "Phone numbers", Group: ContactGroup, rank: 14, mask: keepLastFour},
	{Category: CNPhone, Title: "Chinese mobile numbers", Group: ContactGroup, rank: 3, mask: maskChinesePhone},
	{Category: CNID, Title: "Chinese ID numbers", Group: DocumentGroup, rank: 2, mask: keepLastFour},
	{Category: USSSN, Title: "US social security numbers", Group: DocumentGroup, rank: 6, mask: keepLastFour},
	{Category: IDNumber, Title: "ID and case numbers", Group: DocumentGroup, rank: 9, mask: keepLastFour},
	{Category: CreditCard, Title: "Payment cards", Group: DocumentGroup, rank: 4, mask: keepLastFour},
	{Category: IBAN, Title: "IBANs", Group: DocumentGroup, rank: 5, mask: keepLastFour},
	{Category: BankAccount, Title: "Bank accounts", Group: DocumentGroup, rank: 8, mask: keepLastFour},
	{Category: IPAddress, Title: "IP addresses", Group: MachineGroup, rank: 13},
	{Category: DeviceID, Title: "Devices and wallets", Group: MachineGroup, rank: 10},
	{Category: Secret, Title: "Keys and passwords", Group: CredentialGroup, rank: 7},
	{Category: Person, Title: "People's names", Group: PersonalGroup, rank: 18, mask: keepInitial},
	{Category: BirthDate, Title: "Birth dates", Group: PersonalGroup, rank: 11},
	{Category: Address, Title: "Postal addresses", Group: PersonalGroup, rank: 17},
	{Category: User, Title: "Login names", Group: MachineGroup, rank: 15},
	{Category: Host, Title: "Computer names", Group: MachineGroup, rank: 16},
	{Category: Term, Title: "Your own terms", Group: OwnGroup, rank: 1},
	{Category: Org, Title: "Organisations", Group: PersonalGroup, Strict: true, rank: 19},
	{Category: Place, Title: "Places", Group: PersonalGroup, Strict: true, rank: 20},
	{Category: Date, Title: "Dates", Group: PersonalGroup, Strict: true, rank: 21},
}

// embeddedFile is not among them: what happens to files is no choice by category.
var embeddedFile = CategoryInfo{Category: Base64, Title: "Files inside text", Group: DocumentGroup, rank: 22}

// Builtin lists the categories that need no pattern and can be turned off, strict ones included.
func Builtin() []Category {
	all := make([]Category, len(categories))
	for i, info := range categories {
		all[i] = info.Category
	}
	return all
}

// Describe returns what is known of a category. A user's own has its name for a title, and ranks first.
func Describe(c Category) CategoryInfo {
	for _, info := range categories {
		if info.Category == c {
			return info
		}
	}
	if c == Base64 {
		return embeddedFile
	}
	return CategoryInfo{Category: c, Title: string(c)}
}

func rank(c Category) int { return Describe(c).rank }
