# A relay in anonymous mode, with a tenant whose key has been rotated.
version: 1
url: "https://relay.example"
tls: {proxy: true}
exit: "tunic-exitlink1-aHR0cDovLzEyNy4wLjAuMTo4Nzg2CnR1bmljLXRva2VuLWhjcGN6azZ2bGRwdmF3aGM2eXFjdnpsb3BpCkbsbBc"
tenants:
  - name: ada
    hash: 'sha256:11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437'
    expires: 2028-01-01
    previous_hash: 'sha256:cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4'
    previous_expires: "2027-01-03T12:00:00Z"
    tokens_per_day: 9000000
    tokens_per_month: 300000000
passes:
  secret: tunic-pass-secret1-AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
  first_day: 2027-01-02
  allowance: 512
