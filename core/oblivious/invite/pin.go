package invite

import (
	"crypto/sha256"
	"crypto/x509"
	"errors"
)

// Pin is the unpadded base64url SHA-256 of a certificate's public key.
type Pin string

// PinOf returns the pin of cert.
func PinOf(cert *x509.Certificate) Pin {
	sum := sha256.Sum256(cert.RawSubjectPublicKeyInfo)
	return Pin(encoding.EncodeToString(sum[:]))
}

func (p Pin) check() error {
	// Encoding it again finds line breaks, which the decoder passes over.
	if sum, _ := encoding.DecodeString(string(p)); p != "" && (len(sum) != sha256.Size || encoding.EncodeToString(sum) != string(p)) {
		return errors.New("the certificate pin is damaged")
	}
	return nil
}
