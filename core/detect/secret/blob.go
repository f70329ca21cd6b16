package secret

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
)

const (
	// minBlob is the shortest run of base64 that is looked at.
	minBlob = ascii.LongRun
	// maxKeyLines is more than the lines of any private key. Longer base64 is data.
	maxKeyLines = 200
	// The widths at which OpenSSL and OpenSSH wrap a key, and the most that any program does.
	pemWidth, sshWidth, maxWidth = 64, 70, 77
)

// blobPass finds the secrets in base64 that nothing before them announces.
type blobPass struct {
	inData  bool // a block was too long for a key
	dataEnd int  // where the rest of it starts
}

// NewBlobPass returns the pass for a private key's lines without its first, and for Azure's storage keys.
func NewBlobPass() scan.Pass { return new(blobPass) }

func (p *blobPass) Reset()      { *p = blobPass{} }
func (p *blobPass) Shift(n int) { p.dataEnd -= n }

func (p *blobPass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for i = s.NextRun(i, ascii.Base64Std); i < len(s.Text); i = s.NextRun(i, ascii.Base64Std) {
		before := s.Checkpoint()
		next := s.Run(i, ascii.Base64Std, scan.MaxToken)
		if next-i >= minBlob && !s.Is(i-1, ascii.Base64Std) {
			azureKey(s, i, next)
			next = p.keyTail(s, i, next)
		}
		if s.Rollback(before) {
			break
		}
		i = next
	}
	return i, i
}

// keyTail finds the lines of a key, the first of which runs from start to end. It returns where to go on.
func (p *blobPass) keyTail(s *scan.Scanner, start, end int) int {
	if s.At(start-1) == '\\' {
		start++
	}
	if end-start > maxWidth || !s.StartsLine(start) && !s.Is(start-1, ascii.Blank|ascii.Quote|ascii.High|ascii.Dash) && s.At(start-1) != ':' {
		return end
	}
	next := nextKeyLine(s, end)
	if next == 0 || spelling.ReadsAsWords(s.Text[start:end]) {
		return end
	}
	lines, full := 1, 0
	for width := end - start; ; lines++ {
		if width == pemWidth || width == sshWidth || width == pemWidth+1 && s.At(end-width) == '+' {
			full++
		}
		stop := s.Run(next, ascii.Base64Std, maxWidth+1)
		if next == 0 || stop == next || stop-next > maxWidth || lines > 1 && width < pemWidth || !endsKeyLine(s, stop) {
			break
		}
		if lines == maxKeyLines {
			if !s.Waiting() {
				p.inData, p.dataEnd = true, next
			}
			return end
		}
		end, width, next = stop, stop-next, nextKeyLine(s, stop)
	}
	closed := next > 0 && s.Has(next, "-----END ")
	private := closed && strings.Contains(s.Text[next:s.Run(next+len("-----END "), ascii.Alnum|ascii.Blank, scan.MaxName)], "PRIVATE KEY")
	opened := strings.Contains(s.Text[max(0, start-maxBlockGap):start], "-----BEGIN ")
	// With no marker at either end it may be a certificate, which loses nothing by being hidden.
	if private || !closed && !opened && full >= 2 && (start != p.dataEnd || !p.inData) && ascii.ClassesOf(s.Text[start:end])&ascii.Letter == ascii.Letter {
		s.Report(start, end, scan.Secret, "private-key")
	}
	return end
}

func endsKeyLine(s *scan.Scanner, i int) bool {
	return s.EndsLine(i) || s.Is(i, ascii.Quote) || s.Has(i, "-----END ")
}

// nextKeyLine returns where the text of the line after i starts, or 0 if more follows on this one.
func nextKeyLine(s *scan.Scanner, i int) int {
	if s.Has(i, "-----END ") {
		return i
	}
	next := s.LineEnd(i)
	if joined := s.SkipAny(next, "\" +\n", "\"+\n", "\"\n", "\",\n", "' +\n"); joined > next { // a string in code, a line at a time
		return s.Run(s.Run(joined, ascii.Blank, 32), ascii.Quote, 1)
	}
	if next == i {
		return 0
	}
	next = s.Run(s.AfterLineNumber(next), ascii.Blank, 32)
	if s.Has(next, "------END ") || s.Has(next, "+-----END ") || s.At(next) == '-' && s.At(next+1) != '-' { // a diff's mark
		next++
	}
	return next
}

// azureMarks are what Azure writes into its keys, at a fixed place before the checksum.
var azureMarks = []string{"+ASt", "ACDb", "+ABa", "+AMC", "APIM", "+ASb", "+AEh", "+ARm", "AzCa", "AzFu", "AzSe", "+ACR", "AIoT"}

// azureKey finds a key of 32 to 64 bytes in the run from start to end, by its mark or by a word before it.
func azureKey(s *scan.Scanner, start, end int) {
	const storageKey = 88
	start += strings.LastIndexByte(strings.TrimRight(s.Text[start:end], "="), '=') + 1
	key := s.Text[start:end]
	if len(key) < 44 || len(key) > storageKey || len(key)%4 != 0 {
		return
	}
	tail := key[len(key)-14 : len(key)-6]
	named := len(key) == storageKey && strings.HasSuffix(key, "==") &&
		ascii.ContainsFold(s.Text[max(0, start-2*scan.CueWindow):start], "azure", "storage", "cosmos", "key1", "key2") && !s.Follows(start, "sha512-")
	annotated := len(key) >= 84 && key[52:57] == "JQQJ9" // the form that all of Microsoft's newer keys share
	if named || annotated || slices.ContainsFunc(azureMarks, func(mark string) bool { return strings.Contains(tail, mark) }) {
		s.Report(start, end, scan.Secret, "azure")
	}
}
