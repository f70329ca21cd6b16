package number

import (
	"bytes"
	"crypto/sha256"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// macLength is that of 3c:22:fb:9a:41:d7.
const macLength = 17

// macStart moves back from i over what may be the first groups of a MAC address.
func macStart(s *scan.Scanner, i int) int {
	start := s.RunBack(i, ascii.HexLetter, 3)
	for start > i-macLength && ascii.OneOf(s.At(start-1), ":-") && s.RunBack(start-1, ascii.HexLetter, 2) == start-3 && !s.Is(start-4, ascii.Alnum) {
		start -= 3
	}
	return start
}

// findMAC finds the MAC address whose first digit is at i, and returns its end or 0.
func findMAC(s *scan.Scanner, i int) int {
	start := macStart(s, i)
	if s.Follows(start+3, "mac:") { // whose last letters are no group
		start += 3
	}
	size, groups := s.Run(start, ascii.Hex, 5)-start, 6
	sign := s.At(start + size)
	if size == 4 && sign == '.' { // as Cisco writes it
		groups = 3
	} else if size != 2 || sign != ':' && sign != '-' {
		return 0
	}
	end := start + size
	for range groups - 1 {
		if s.At(end) != sign || s.Run(end+1, ascii.Hex, size+1) != end+1+size {
			return 0
		}
		end += 1 + size
	}
	text := ascii.ToLowerString(s.Text[start:end])
	// More groups make a fingerprint or a dump.
	groupBefore := s.At(start-1) == sign && s.RunBack(start-1, ascii.Hex, 3) == start-3 && s.StartsWord(start-3)
	groupAfter := s.At(end) == sign && s.Is(end+1, ascii.Hex)
	if groupBefore || groupAfter || !s.StartsWord(start) || !s.EndsWord(end) || sign == '.' && ascii.ClassesOf(text)&ascii.Letter == 0 {
		return 0
	}
	// Broadcast and multicast addresses are no device's, and neither are the zeros or 11:22:33 of an example.
	shared := strings.HasPrefix(text, "01") || strings.HasPrefix(text, "33") || strings.HasPrefix(text, "ff")
	if !shared && strings.Count(text, "0") < 9 && !strings.Contains(text, "11"+string(sign)+"22"+string(sign)+"33") {
		s.Report(start, end, scan.DeviceID, "mac")
	}
	return end
}

const (
	ethereumLength = len("0x") + 40

	base58Digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	bech32Digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
)

// findWallet finds a wallet's address or an IMEI that needs no label, and returns its end or 0.
func findWallet(s *scan.Scanner, start, end int) int {
	text, rule := s.Text[start:end], "wallet"
	switch size := len(text); {
	case size == 15 && strings.HasPrefix(text, "35") && ascii.Only(text, ascii.Digit) && luhn([]byte(text)) && cueBefore(s, start) != cardCue:
		rule = "imei"
	case size < 26:
		return 0
	case size == ethereumLength && strings.HasPrefix(text, "0x"):
		if !ascii.Only(text[2:], ascii.Hex) || strings.Contains(text, "000000") || ascii.ContainsFold(text, "ffffff") {
			return 0
		}
	case size >= 42 && (strings.HasPrefix(text, "bc1") || strings.HasPrefix(text, "ltc1")) && strings.Trim(text[4:], bech32Digits) == "":
	case size == 95 && ascii.OneOf(text[0], "48") && strings.Trim(text, base58Digits) == "": // Monero
	case size > 35 || !ascii.OneOf(text[0], "13LMDT") || !isBase58Check(text):
		return 0
	}
	s.Report(start, end, scan.DeviceID, rule)
	return end
}

// isBase58Check verifies the checksum of an address of Bitcoin and its kin.
func isBase58Check(text string) bool {
	var data [25]byte
	for _, c := range []byte(text) {
		carry := strings.IndexByte(base58Digits, c)
		if carry < 0 {
			return false
		}
		for i := len(data) - 1; i >= 0; i-- {
			carry += 58 * int(data[i])
			data[i], carry = byte(carry), carry>>8
		}
	}
	once := sha256.Sum256(data[:21])
	twice := sha256.Sum256(once[:])
	return bytes.Equal(twice[:4], data[21:])
}
