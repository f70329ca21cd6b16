package number

import (
	"strings"
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// cue is what the words before a number say that it is.
type cue uint8

const (
	noCue     cue = iota
	fillerCue     // "number", "is": says nothing, and keeps the word before it close
	otherCue      // "order", "version": nothing personal
	phoneCue
	cardCue
	ssnCue
	cnIDCue
	ibanCue
	ipCue
)

var cues = words.Table(map[cue]string{
	fillerCue: "number numbers num no nr nbr is was the my your his her their our a of",
	otherCue: `order invoice id ids uid version ver build release section sections sec rfc jls jvms chapter clause table figure step
		ref reference serial sku isbn issn ean upc gtin imei tracking ticket case transaction txn timestamp time date ts seed
		hash checksum crc oid npi mrn record account acct routing policy license licence part model item product pid port
		size length bytes count total amount balance price offset zip code error commit kernel buffer run job ms ns
		订单 单号 编号 流水号 版本 金额 工号`,
	phoneCue: `phone phones telephone tel ph mobile mob cell cellphone fax call calls called calling dial ring sms text texts
		message messages whatsapp signal hotline landline desk reach reached reachable contact answering voicemail msisdn
		telefon telefono telefone telefoon tele fono tlf mobil cellulare телефон Телефон handy portable celular movil 电话 手机 座机 传真 致电 拨打 联系 電話 手機 携帯 전화`,
	cardCue: `card cards cc ccn pan credit debit visa mastercard amex maestro unionpay jcb diners discover creditcard
		cardnumber paid karte kreditkarte carte tarjeta 卡号 银行卡 信用卡 储蓄卡 借记卡`,
	ssnCue:  "ssn ssns ss soc social itin tin taxpayer",
	cnIDCue: "idcard identity 身份证 证件号 身份證",
	ibanCue: "iban",
	ipCue:   "ip ips ipv addr address host server client dns gateway nameserver ping ssh inet 地址",
})

// possessives make a bare "number" a phone number.
var possessives = words.Set("my his her their our your")

// chineseCues are the cues that need no space around them, by their last byte and in a fixed order.
var chineseCues = sync.OnceValue(func() *[256][]string {
	var table [256][]string
	for _, word := range words.BeyondASCII(cues) {
		table[word[len(word)-1]] = append(table[word[len(word)-1]], word)
	}
	return &table
})

// cueBefore returns the nearest cue before i, in the text or else in its JSON key.
// Words for things that are not personal count only right before the number.
func cueBefore(s *scan.Scanner, i int) cue {
	from := max(0, i-scan.CueWindow)
	whole := from
	for whole < i && s.Is(whole-1, ascii.Lower) && s.Is(whole, ascii.Lower) { // the end of "class" is no "ss"
		whole++
	}
	c, adjacent := lastCue(s.Text[whole:i], true)
	if c == noCue && from == 0 {
		c, _ = lastCue(s.Key[max(0, len(s.Key)-scan.CueWindow):], adjacent)
	}
	return c
}

// lastCue also reports whether only fillers follow the start of text.
func lastCue(text string, adjacent bool) (cue, bool) {
	for end := len(text); end > 0; {
		var found cue
		switch c := ascii.Classes[text[end-1]]; {
		case c&ascii.Letter != 0:
			start := words.Last(text[:end])
			if strings.HasPrefix(text[end:], " number") && words.LookUp(possessives, text[start:end]) {
				return phoneCue, adjacent
			}
			found, end = words.LookUp(cues, text[start:end]), start
			if found == cardCue && strings.HasSuffix(ascii.ToLowerString(strings.TrimRight(text[:end], " _-")), "id") {
				found = cnIDCue
			}
		case c&ascii.High != 0:
			for _, word := range chineseCues()[text[end-1]] {
				if strings.HasSuffix(text[:end], word) {
					found = cues[word]
				}
			}
			if end--; found == noCue {
				continue
			}
		default:
			adjacent = adjacent && c&ascii.Digit == 0
			end--
			continue
		}
		if found > otherCue || found == otherCue && adjacent {
			return found, adjacent
		}
		adjacent = adjacent && found == fillerCue
	}
	return noCue, adjacent
}
