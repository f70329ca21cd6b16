package number

import (
	"net/netip"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// maxIPv6 is the length of the longest address in hexadecimal groups.
const maxIPv6 = 39

// notPublic holds the ranges that netip counts as global, though they lead to nobody.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
}

// resolvers are the public DNS servers that everybody uses.
var resolvers = words.Set(`8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 1.1.1.2 1.0.0.2 1.1.1.3 1.0.0.3 9.9.9.9 9.9.9.10 9.9.9.11 149.112.112.112
	208.67.222.222 208.67.220.220 4.2.2.1 4.2.2.2 94.140.14.14 94.140.15.15 77.88.8.8 114.114.114.114 223.5.5.5 223.6.6.6 119.29.29.29
	2001:4860:4860::8888 2001:4860:4860::8844 2606:4700:4700::1111 2606:4700:4700::1001 2620:fe::fe 2620:fe::9 2620:119:35::35 2620:119:53::53`)

func isPublic(address netip.Addr) bool {
	for _, prefix := range notPublic {
		if prefix.Contains(address) {
			return false
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && !resolvers[address.String()]
}

// findIPv4 reports whether n starts with the shape of an address, and finds it if it is a public one.
func findIPv4(s *scan.Scanner, n *number) bool {
	if n.count < 4 {
		return false
	}
	var octets [4]byte
	small := 0
	for k, g := range n.groups[:4] {
		digits := n.buffer[g.digits-n.size(k) : g.digits]
		if len(digits) > 3 || ascii.Decimal(digits) > 255 || k > 0 && g.join != '.' || len(digits) > 1 && digits[0] == '0' {
			return false
		}
		if octets[k] = byte(ascii.Decimal(digits)); len(digits) == 1 {
			small++
		}
	}
	end := n.groups[3].end
	if n.count > 4 && n.groups[4].join == '.' && n.size(4) < 3 { // tcpdump puts the port after a dot
		return false
	}
	if !s.EndsWord(end) || !isPublic(netip.AddrFrom4(octets)) {
		return true
	}
	versionLike := isVersion(octets, small) || s.Follows(n.start, "==", ">=", "~=") || n.count > 4 && n.groups[4].join == '.' ||
		s.Is(n.start-2, ascii.Letter) && ascii.OneOf(s.At(n.start-1), "/-_") && octets[1] == 0 // Chrome/120.0.0.0
	versionLike = versionLike || octets[0] < 10 && s.At(end) == '-' && s.Is(end+1, ascii.Lower) || inDrawing(s, n.start)
	c := cueBefore(s, n.start)
	if c == ipCue || s.Follows(n.start, "://") || !versionLike && (c != otherCue || octets[0] > 30 && octets[1] > 0) {
		s.Report(n.start, end, scan.IPAddress, "ipv4")
		s.Done.Number = end
	}
	return true
}

// inDrawing reports whether i is in the path of an SVG, where "1.5.25.75" is three numbers.
func inDrawing(s *scan.Scanner, i int) bool {
	before := s.Text[s.RunBack(i, ascii.Alnum|ascii.Dot|ascii.Dash|ascii.Blank, 2*scan.CueWindow):i]
	for k := 2; k < len(before); k++ {
		if before[k-1] == '.' && ascii.OneOf(before[k-2], "- ") && ascii.Classes[before[k]]&ascii.Digit != 0 {
			return true
		}
	}
	return s.Follows(i-len(before), ` d="`)
}

// isVersion reports whether four parts, of which small have one digit, are more likely a
// version, section number or object identifier. 8.8.8.8 is not.
func isVersion(parts [4]byte, small int) bool {
	if small >= 3 && parts[2] != parts[3] {
		return true
	}
	return parts[0] != parts[1] && (small >= 3 || small == 2 && parts[0] < 10 && parts[1] < 30 && parts[2] < 100 && parts[3] < 100)
}

// IPv6 finds the address whose first colon is at i.
func IPv6(s *scan.Scanner, i int) {
	if !s.Is(i-1, ascii.Hex) || i < s.Done.Number {
		return
	}
	start := s.RunBack(i, ascii.Hex, 4)
	if i-start < 3 || !s.StartsWord(start) || s.At(start-1) == ':' && s.RunBack(start-1, ascii.Hex, 3) <= start-3 {
		return
	}
	end := i
	for end < start+maxIPv6 && s.At(end) == ':' {
		next := s.Run(end+1, ascii.Hex, 4)
		if next == end+1 && s.At(next) != ':' && s.At(end-1) != ':' {
			break
		}
		end = next
	}
	text := s.Text[start:end]
	colons := strings.Count(text, ":")
	// Only 2000::/3 is given out, but eight full groups can be nothing else.
	if colons < 2 || colons < 7 && (i-start < 4 || text[0] != '2' && text[0] != '3') || !s.EndsWord(end) {
		return
	}
	if address, err := netip.ParseAddr(text); err == nil && isPublic(address) {
		s.Report(start, end, scan.IPAddress, "ipv6")
		s.Done.Number = end
	}
}
