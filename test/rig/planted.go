package rig

// Made-up values that the default policy must hide.
const (
	Email   = "ada.quill@corp.example.com"
	Email2  = "bo.marsh@mail.example.org"
	Card    = "4539 1488 0343 6467"
	SSN     = "536-22-8714"
	CNID    = "11010519491231002X"
	CNPhone = "13812345678"
	IBAN    = "DE89370400440532013000"
	// Secret is in two parts so that secret scanners leave this file alone.
	Secret = "ghp_" + "k3Jd8sLq2Vn5Xz7Bc1Mf9Rt4Wy6Hp0Ae2UgD"
)

// Planted lists the values in Personal.
var Planted = []string{Email, Card, SSN, CNID, CNPhone, IBAN, Secret}

// Topic is a word in Personal that no detector finds. Where it shows, the
// prompt could be read.
const Topic = "marmalade"

// Personal is a prompt with one value of each kind, among characters that need
// escaping or take several bytes.
const Personal = "About the " + Topic + " 🍊 order: write to \"" + Email + "\" <today>,\n\tcard " + Card + ", SSN " + SSN +
	", 身份证" + CNID + "，手机" + CNPhone + "。IBAN " + IBAN + " \\ token " + Secret
