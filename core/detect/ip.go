package detect

import (
	"net/netip"
	"strings"
)

// maxIPv6 is the length of the longest address in hexadecimal groups.
const maxIPv6 = 39

// notPublic holds the ranges that netip counts as global, though they lead to nobody.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
}

func isPublic(address netip.Addr) bool {
	for _, prefix := range notPublic {
		if prefix.Contains(address) {
			return false
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate()
}

// ipv4 reports whether n starts with the shape of an address, and finds it if it is a public one.
func (s *scanner) ipv4(n *number) bool {
	if n.count < 4 {
		return false
	}
	var octets [4]byte
	small := 0
	for k, g := range n.groups[:4] {
		digits := n.buffer[g.digits-n.size(k) : g.digits]
		if len(digits) > 3 || decimal(digits) > 255 || k > 0 && g.join != '.' || len(digits) > 1 && digits[0] == '0' {
			return false
		}
		if octets[k] = byte(decimal(digits)); len(digits) == 1 {
			small++
		}
	}
	end := n.groups[3].end
	if n.count > 4 && n.groups[4].join == '.' && n.size(4) < 3 { // tcpdump puts the port after a dot
		return false
	}
	if !s.endsWord(end) || !isPublic(netip.AddrFrom4(octets)) {
		return true
	}
	versionLike := isVersion(octets, small) || s.follows(n.start, "==", ">=", "~=") || n.count > 4 && n.groups[4].join == '.' ||
		s.is(n.start-2, letter) && oneOf(s.at(n.start-1), "/-_") && octets[1] == 0 // Chrome/120.0.0.0
	versionLike = versionLike || octets[0] < 10 && s.at(end) == '-' && s.is(end+1, lower) || s.inDrawing(n.start)
	c := s.cueBefore(n.start)
	if c == ipCue || s.follows(n.start, "://") || !versionLike && (c != otherCue || octets[0] > 30 && octets[1] > 0) {
		s.report(n.start, end, IPAddress, "ipv4")
		s.done.number = end
	}
	return true
}

// inDrawing reports whether i is in the path of an SVG, where "1.5.25.75" is three numbers.
func (s *scanner) inDrawing(i int) bool {
	before := s.text[s.runBack(i, alnum|dot|dash|blank, 2*cueWindow):i]
	for k := 2; k < len(before); k++ {
		if before[k-1] == '.' && oneOf(before[k-2], "- ") && classes[before[k]]&digit != 0 {
			return true
		}
	}
	return s.follows(i-len(before), ` d="`)
}

// isVersion reports whether four parts, of which small have one digit, are more likely a
// version, section number or object identifier. 8.8.8.8 is not.
func isVersion(parts [4]byte, small int) bool {
	if small >= 3 && parts[2] != parts[3] {
		return true
	}
	return parts[0] != parts[1] && (small >= 3 || small == 2 && parts[0] < 10 && parts[1] < 30 && parts[2] < 100 && parts[3] < 100)
}

// ipv6 finds the address whose first colon is at i.
func (s *scanner) ipv6(i int) {
	if !s.is(i-1, hex) || i < s.done.number {
		return
	}
	start := s.runBack(i, hex, 4)
	if i-start < 3 || !s.startsWord(start) || s.at(start-1) == ':' && s.runBack(start-1, hex, 3) <= start-3 {
		return
	}
	end := i
	for end < start+maxIPv6 && s.at(end) == ':' {
		next := s.run(end+1, hex, 4)
		if next == end+1 && s.at(next) != ':' && s.at(end-1) != ':' {
			break
		}
		end = next
	}
	text := s.text[start:end]
	colons := strings.Count(text, ":")
	// Only 2000::/3 is given out, but eight full groups can be nothing else.
	if colons < 2 || colons < 7 && (i-start < 4 || text[0] != '2' && text[0] != '3') || !s.endsWord(end) {
		return
	}
	if address, err := netip.ParseAddr(text); err == nil && isPublic(address) {
		s.report(start, end, IPAddress, "ipv6")
		s.done.number = end
	}
}
