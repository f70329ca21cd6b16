package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/number"
	"tunic/core/detect/secret"
)

// kind is what a column's name says of its cells.
type kind uint8

const (
	otherColumn  kind = iota
	commonColumn      // "id", "email": it says only that its line is a header
	nameColumn        // "name": of a person, or of a thing
	personColumn
	addressColumn
	numberColumn
	secretColumn
)

type column struct {
	name     string
	kind     kind
	category scan.Category // of a numberColumn
	unsure   bool          // the table may be code or prose
}

func (c column) tells() bool { return c.kind > commonColumn }

var (
	// lastWords gives the kind of a name that ends in one of them.
	lastWords = words.Table(map[kind]string{
		commonColumn: `id uid no user users username login email mail host hostname server role status type plan note notes url
			city country age gender created date amount balance service database site`,
		nameColumn: `name names nom nombre nome naam имя 名前 이름`,
		personColumn: `surname forename firstname lastname fullname fname lname vorname nachname familienname prénom prenom apellido
			apellidos cognome sobrenome voornaam achternaam imię nazwisko фамилия Фамилия ФИО 姓名 联系人 收件人 氏名 성명 cardholder`,
		addressColumn: `address addr street adresse anschrift straße strasse dirección direccion domicilio indirizzo endereço adres адрес Адрес 地址 住址 住所 주소`,
	})
	// personOwners make "name" a person's. Alone, personRoles do as well as "name".
	personOwners = words.Set(`first last full given family middle maiden legal sur real birth preferred contact customer patient employee
		student member holder cardholder applicant candidate guest passenger tenant parent guardian spouse child doctor physician person`)
	personRoles = words.Set("first last customer patient employee student member applicant candidate guest passenger tenant client owner contact manager")
	// postalOwners may stand before "address". Other words make it a machine's or a mailbox's.
	postalOwners = words.Set("home street postal mailing billing shipping delivery residential work office customer patient full current")
	// personalWords mark a table as one of people, as their phone numbers do.
	personalWords = words.Set("email mail age gender sex salary")
)

// A column's name is at most so long. Longer ones are prose.
const maxColumnName, maxColumnWords = 120, 8

// newColumn judges a column's name.
func newColumn(name string) column {
	name = strings.Trim(name, " \t\"'`[]*\\")
	if i := strings.IndexAny(name, "(["); i > 0 { // Phone (home)
		name = strings.TrimSpace(name[:i])
	}
	c := column{name: name}
	if len(name) > maxColumnName || strings.Count(name, " ") >= maxColumnWords {
		return c
	}
	if c.category = number.Labelled(name); c.category != "" {
		c.kind = numberColumn
	} else if secret.IsName(name) {
		c.kind = secretColumn
	} else {
		c.kind = kindOfWords(name)
	}
	return c
}

func kindOfWords(name string) kind {
	if k := words.LookUp(lastWords, name); k != otherColumn || ascii.ClassesOf(name)&ascii.High != 0 {
		return k
	}
	rest, last := words.Pop(name)
	if strings.EqualFold(last, "line") { // address_line_1
		rest, last = words.Pop(rest)
	}
	_, owner := words.Pop(rest)
	switch k := words.LookUp(lastWords, last); {
	case k == nameColumn && words.LookUp(personOwners, owner):
		return personColumn
	case k == nameColumn && owner != "", k == addressColumn && owner != "" && !words.LookUp(postalOwners, owner):
		return commonColumn
	case owner == "" && words.LookUp(personRoles, last):
		return nameColumn
	default:
		return k
	}
}

// newColumns judges a header's names together, and keeps nothing of the text that they are in.
func newColumns(names []string) []column {
	columns := make([]column, min(len(names), maxColumns))
	people := false
	for i := range columns {
		c := newColumn(strings.Clone(names[i]))
		_, last := words.Pop(c.name)
		people = people || c.kind == personColumn || c.kind == numberColumn && c.category != scan.DeviceID || words.LookUp(personalWords, last)
		columns[i] = c
	}
	for i := range columns {
		if people && columns[i].kind == nameColumn {
			columns[i].kind = personColumn
		}
	}
	return columns
}

// count returns how many of the columns are of the given kind or a more telling one.
func count(columns []column, least kind) (n int) {
	for _, c := range columns {
		if c.kind >= least {
			n++
		}
	}
	return n
}

// categoryOf returns the category that the column alone gives to all of a cell's text, or "".
func (c column) categoryOf(text string) scan.Category {
	switch {
	case c.unsure || len(text) > scan.MaxToken:
	case c.kind == personColumn && isName(text):
		return scan.Person
	case c.kind == addressColumn && isAddress(text):
		return scan.Address
	}
	return ""
}

func isName(text string) bool {
	const maxWords = 6
	notInName := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune(" .,'’-·\r\n", r)
	}
	first, _ := utf8.DecodeRuneInString(text)
	// In lower case it may be a type or a description, as in a table that documents fields.
	described := unicode.IsLower(first) && slices.ContainsFunc(strings.Fields(text), words.Ordinary)
	return len(text) > 1 && unicode.IsLetter(first) && !described && !strings.ContainsFunc(text, notInName) && strings.Count(text, " ") < maxWords
}

func isAddress(text string) bool {
	c := ascii.ClassesOf(text)
	return c&(ascii.Letter|ascii.High) != 0 && c&(ascii.Blank|ascii.High) != 0 &&
		c&(ascii.Digit|ascii.Upper|ascii.High) != 0 && !strings.ContainsAny(text, "@:<={")
}

// pairColumns finds the columns of a table of settings, in which one cell names another. A missing one is -1.
func pairColumns(columns []column) (name, value int) {
	const maxSettingColumns = 8
	name, value = -1, -1
	for i, c := range columns[:min(len(columns), maxSettingColumns)] {
		switch _, last := words.Pop(c.name); {
		case strings.EqualFold(last, "value"):
			value = i
		case strings.EqualFold(last, "name") || strings.EqualFold(last, "key"):
			name = i
		}
	}
	return name, value
}
