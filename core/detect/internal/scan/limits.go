package scan

// MaxName bounds the part of an identifier that is read on either side of a trigger.
const MaxName = 48

// CueWindow is how many bytes before a number are searched for a cue.
const CueWindow = 56

// The limits of RFC 5321.
const (
	MaxLocalPart = 64
	MaxDomain    = 255
)

// MaxHeader bounds a table's header on either side of a column's name.
const MaxHeader = 200

// MaxToken bounds the tokens that are known by shape alone. Longer ones are data.
const MaxToken = 200

// MaxValue bounds a key or password, and so what a stream holds for one.
const MaxValue = 64 << 10

// MaxPhrase bounds a value with spaces in it, which is prose if it goes on for longer.
const MaxPhrase = 48

// MaxPassphrase bounds one that is assigned in quotes.
const MaxPassphrase = 256
