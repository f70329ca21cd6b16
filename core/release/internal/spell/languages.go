package spell

import (
	"html"
	"strings"
	"unicode"
)

// quoted is a string on one line, with backslash escapes. Beside its quote, the
// characters in special have a meaning in it.
func quoted(quote, special string) region {
	source := DoubleQuoted
	if quote[0] == '\'' {
		source = SingleQuoted
	}
	return region{open: quote, close: quote, backslash: true, multiline: len(quote) > 1, place: place{
		name: "a quoted string", escape: cString(quote[:1] + special), fits: fitsString(quote[:1] + special), source: source,
	}}
}

// raw is a string with no escapes.
func raw(quote string, multiline bool) region {
	refused := quote[:1] + "\r"
	if !multiline {
		refused += "\n"
	}
	return region{open: quote, close: quote, multiline: multiline, place: place{name: "a raw string", escape: refusing(refused)}}
}

// doubled is a string in which a quote is written twice. Reading such a pair
// as the end of one string and the start of the next comes to the same.
func doubled(quote string, escape escaper) region {
	return region{open: quote, close: quote, multiline: true, place: place{name: "a quoted string", escape: escape}}
}

func lineComment(open string) region {
	return region{open: open, close: "\n", comment: true, place: place{name: "a comment", escape: printable}}
}

func blockComment(open, end string, escape escaper) region {
	return region{open: open, close: end, multiline: true, comment: true, place: place{name: "a comment", escape: escape}}
}

func (r region) with(escape escaper) region {
	r.place.escape, r.place.fits = escape, nil
	return r
}

var (
	inCode = place{name: "code, outside any string", escape: allowing(MildMarks)}

	slashComment = blockComment("/*", "*/", refusing("*"))
	jsonString   = region{open: `"`, close: `"`, backslash: true, spelt: true,
		place: place{escape: escapeJSON, fits: jsonFits, source: DoubleQuoted}}
	template = region{open: "`", close: "`", backslash: true, multiline: true, place: place{name: "a template string", escape: inTemplate}}
	// In Ruby, PHP and Perl, single quotes know these two escapes only.
	weakString = region{open: "'", close: "'", backslash: true, multiline: true,
		place: place{escape: backslashing(`\'`), fits: fitsString("'"), source: SingleQuoted}}

	jsonLanguage = language{bare: inCode, regions: []region{jsonString, lineComment("//"), slashComment}}
	golang       = cFamily(quoted(`"`, ""), quoted("'", ""), raw("`", true))
	javaScript   = cFamily(quoted(`"`, ""), quoted("'", ""), template)
	python       = language{bare: inCode, prefixed: pythonPrefix, regions: []region{
		quoted(`"""`, ""), quoted("'''", ""), quoted(`"`, ""), quoted("'", ""), lineComment("#")}}
	cLike = language{bare: inCode, prefixed: anyPrefix, regions: cFamily(textBlock, quoted(`"`, ""), quoted("'", "")).regions}
	// Kotlin, Groovy and Dart.
	dollarStrings = language{bare: inCode, prefixed: anyPrefix, regions: cFamily(textBlock, quoted(`"`, "$"), quoted("'", "$")).regions}
	php           = cFamily(quoted(`"`, "$"), weakString, lineComment("#"))
	ruby          = language{bare: inCode, regions: []region{quoted(`"`, "#"), weakString, lineComment("#")}}
	perl          = language{
		bare:    place{name: "Perl, outside any string", escape: allowing("_-.")},
		regions: []region{quoted(`"`, "$@"), weakString},
	}
	terraform = cFamily(quoted(`"`, "").with(inDoubles.then(replacing("${", "$${", "%{", "%%{"))), lineComment("#"))
	toml      = language{bare: inCode, regions: []region{
		quoted(`"""`, ""), raw("'''", true), quoted(`"`, ""), raw("'", false), lineComment("#")}}
	// Languages differ in whether three quotes have escapes.
	textBlock = raw(`"""`, true).with(refusing("\"\\$\r\n"))

	markup = language{
		bare: place{escape: escapeMarkup, fits: markupFits, source: InMarkup},
		regions: []region{
			attribute(`"`), attribute("'"), blockComment("<!--", "-->", refusing(">")),
			blockComment("<![CDATA[", "]]>", refusing("]")), blockComment("<script", "</script", allowing(MildMarks)),
		},
	}

	standardSQL = sql(doubleSingles)
	mySQL       = sql(escapeMySQL)
	// Whether a backslash is an escape depends on the server.
	anySQL = sql(refusing(`\`).then(doubleSingles))
)

func cFamily(regions ...region) language {
	return language{bare: inCode, regions: append(regions, lineComment("//"), slashComment)}
}

func jsonFits(text string) bool { return fitsString(`"`)(text) && !strings.Contains(text, `\$`) }

func pythonPrefix(r region, prefix string) region {
	if len(prefix) > 2 || strings.Trim(prefix, "rbftu") != "" {
		return r // a keyword, or no prefix that Python has
	}
	if strings.Contains(prefix, "r") {
		r = r.with(rawPython(r.open[:1]))
	}
	if strings.ContainsAny(prefix, "ft") {
		// The label may stand in a string within the braces.
		r = r.with(refusing("{}'\"\\\t\r\n").then(r.place.escape))
	}
	if strings.Contains(prefix, "b") {
		r = r.with(r.place.escape.then(func(text string) (string, bool) {
			return text, !strings.ContainsFunc(text, func(c rune) bool { return c > unicode.MaxASCII })
		}))
	}
	return r
}

// rawPython passes what a raw string can hold. It cannot end in a backslash.
func rawPython(quote string) escaper {
	return refusing(quote).then(printable).then(func(text string) (string, bool) { return text, !afterBackslash(text) })
}

// anyPrefix gives up escaping in the raw and interpolated strings of C++, C#,
// Rust, Swift and others, whose rules all differ.
func anyPrefix(r region, prefix string) region {
	if prefix == "" {
		return r
	}
	r.backslash = !strings.ContainsAny(prefix, "r@#")
	return r.with(refusing("\\\"'{}$\r\n"))
}

func attribute(quote string) region {
	return region{open: "=" + quote, close: quote, multiline: true, place: place{
		escape: escapeAttr, source: DoubleQuoted, fits: func(text string) bool { return markupFits(text) && !strings.Contains(text, quote) },
	}}
}

// markupFits reports whether text has no tag, and no ampersand but in entities.
func markupFits(text string) bool {
	return !strings.ContainsAny(text, "<\r") && (!strings.Contains(text, "&") || html.UnescapeString(text) != text)
}

func sql(escape escaper) language {
	// Clients read by lines and drop carriage returns, and $$ ends the body of a function.
	escape = refusing("\r\x00").then(escape).then(func(text string) (string, bool) { return text, !strings.Contains(text, "$$") })
	single := doubled("'", escape)
	single.place.name, single.place.fits, single.place.source = "an SQL string", fitsSQL, SingleQuoted
	return language{
		bare: place{name: "SQL, outside any string", escape: allowing(InertMarks)},
		regions: []region{
			single, doubled(`"`, refusing("\\\r\x00").then(doubleDoubles)), raw("`", false), lineComment("--"), slashComment,
		},
		prefixed: func(r region, prefix string) region {
			if prefix == "e" { // PostgreSQL's strings with escapes
				r.backslash = true
				return r.with(refusing(`\`).then(r.place.escape))
			}
			return r
		},
	}
}

func fitsSQL(text string) bool { return fitsDoubled("'")(text) && !strings.ContainsAny(text, "\\\r") }

// ScriptString spells a JavaScript string, or a piece of a template, with the given quote.
func (d *Draft) ScriptString(text string, quote byte, raw bool) {
	p := place{escape: escapeJSON}
	switch {
	case raw:
		p = place{name: "a raw template string", escape: func(text string) (string, bool) {
			return text, !strings.ContainsAny(text, "`\r") && !strings.Contains("$"+text+"{", "${") && !afterBackslash(text)
		}}
	case quote == '`':
		p = template.place
	case quote == '\'':
		p = place{name: "a quoted string", escape: inSingles}
	}
	d.put(text, p)
}

// ScriptCode spells JavaScript that holds no string.
func (d *Draft) ScriptCode(code string) {
	language{bare: place{name: "a script, outside any string", escape: allowing(InertMarks)}}.fillBare(d, code)
}
