package detect

const maxValue = 64 << 10

func scanStructured(s *scanner, from int) (resume, hold int) {
	i := from
	for ; i < len(s.text); i++ {
		before := s.begin()
		switch {
		case s.text[i] == '@':
			if start, end := s.runBack(i, urlSafe|dot, 64), s.run(i+1, urlSafe|dot, 255); start < i {
				for s.is(end-1, dot) {
					end--
				}
				if s.runBack(end, urlSafe, 255) > i+1 {
					s.report(start, end, Email, "email")
				}
			}
		case s.is(i, digit) && s.startsWord(i):
			s.number(i)
		}
		if s.undone(before) {
			break
		}
	}
	return i, s.runBack(i, urlSafe|dot, 64)
}

func (s *scanner) number(i int) {
	end := s.run(i, digit|dash, 24)
	switch v := s.text[i:end]; {
	case len(v) == 11 && v[3] == '-' && v[6] == '-':
		s.report(i, end, USSSN, "ssn")
	case len(v) == 11 && v[0] == '1' && v[1] >= '3':
		s.report(i, end, CNPhone, "cn-mobile")
	case len(v) == 18:
		s.report(i, end, CNID, "cn-id")
	case len(v) == 17 && s.at(end) == 'X':
		s.report(i, end+1, CNID, "cn-id")
	case len(v) == 16 || len(v) == 19:
		s.report(i, end, CreditCard, "card")
	}
}
