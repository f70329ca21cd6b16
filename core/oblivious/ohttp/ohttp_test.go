package ohttp

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"testing/iotest"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type example struct {
	SecretKey      hexBytes `json:"gateway_secret_key"`
	Config         hexBytes `json:"key_config"`
	Request        hexBytes `json:"request"`
	SealedRequest  hexBytes `json:"encapsulated_request"`
	Response       hexBytes `json:"response"`
	Nonce          hexBytes `json:"response_nonce"`
	ChunkLengths   []int    `json:"response_chunk_lengths"`
	SealedResponse hexBytes `json:"encapsulated_response"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func draftExample() (e example, key *PrivateKey) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/draft-example.json")), &e))
	return e, &PrivateKey{
		params: must(ParseConfig(e.Config)).params,
		key:    must(X25519.kem().Scheme().UnmarshalBinaryPrivateKey(e.SecretKey)),
	}
}

func receive(key *PrivateKey, sealed io.Reader, form Form) (*Receiver, []byte, error) {
	receiver, err := Receive(sealed, -1, form, func(byte) (*PrivateKey, error) { return key, nil })
	if err != nil {
		return nil, nil, err
	}
	defer receiver.Request.Release()
	plain, err := io.ReadAll(receiver.Request)
	return receiver, plain, err
}

func newPair(suite Suite) (*PrivateKey, *PublicKey) {
	key := must(DeriveKey(3, suite, [SeedSize]byte{1}))
	return key, must(ParseConfig(key.Config()))
}

func TestWorkedExampleOfTheDraft(t *testing.T) {
	e, key := draftExample()
	receiver, request, err := receive(key, bytes.NewReader(e.SealedRequest), Chunked)
	if err != nil || !bytes.Equal(request, e.Request) {
		t.Fatalf("the request opened as %x, %v", request, err)
	}
	var sealed []byte
	sealer, rest := must(receiver.respondWith(e.Nonce)), e.Response
	for i, size := range e.ChunkLengths {
		sealed, rest = sealer.AppendChunk(sealed, rest[:size], i == len(e.ChunkLengths)-1), rest[size:]
	}
	if !bytes.Equal(sealed, e.SealedResponse) {
		t.Fatalf("the response was sealed as %x", sealed)
	}
	sender := Sender{responseSecret: receiver.responseSecret}
	if response := must(io.ReadAll(must(sender.OpenResponse(bytes.NewReader(e.SealedResponse), -1)))); !bytes.Equal(response, e.Response) {
		t.Fatalf("the response opened as %x", response)
	}
}

// readIn reads r through a buffer of one size.
func readIn(size int, r io.Reader) ([]byte, error) {
	var all bytes.Buffer
	_, err := io.CopyBuffer(struct{ io.Writer }{&all}, struct{ io.Reader }{r}, make([]byte, size))
	return all.Bytes(), err
}

func TestRoundTripAroundChunkBoundaries(t *testing.T) {
	key, public := newPair(XWing)
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{0, 1, 47, 48, MaxChunk - 17, MaxChunk - 16, MaxChunk - 1, MaxChunk, MaxChunk + 1, 2 * MaxChunk, 9*MaxChunk + 5} {
		for _, step := range []int{1, 1000, MaxChunk, MaxChunk + 20, 1 << 20} {
			if step == 1 && size > 2*MaxChunk {
				continue
			}
			want := make([]byte, size)
			must(random.Read(want[:size-size/5]))
			parts := func() [][]byte { return [][]byte{want[:size/9], nil, want[size/9 : size-size/5]} }

			sender := must(public.NewSender())
			message := sender.Request.Finish(size, parts()...)
			declared, sealed := message.Len(), must(readIn(step, message))
			receiver, got, err := receive(key, iotest.DataErrReader(bytes.NewReader(sealed)), Chunked)
			if err != nil || declared != len(sealed) || !bytes.Equal(got, want) {
				t.Fatalf("request of %d by %d: declared %d, sealed %d, opened %d, %v", size, step, declared, len(sealed), len(got), err)
			}
			source := io.Reader(must(receiver.Respond()).Finish(size, parts()...))
			if step == 1 {
				source = iotest.OneByteReader(source)
			}
			if got, err = readIn(step, must(sender.OpenResponse(source, int64(step)))); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("response of %d by %d: opened %d, %v", size, step, len(got), err)
			}
		}
	}
}

func TestEveryChangedBitAndEveryCutIsAnError(t *testing.T) {
	e, key := draftExample()
	for i := range 8 * len(e.SealedRequest) {
		changed := slices.Clone(e.SealedRequest)
		changed[i/8] ^= 1 << (i % 8)
		if _, _, err := receive(key, bytes.NewReader(changed), Chunked); err == nil {
			t.Errorf("bit %d can be changed", i)
		}
	}
	for end := range e.SealedRequest {
		if _, _, err := receive(key, bytes.NewReader(e.SealedRequest[:end]), Chunked); err == nil {
			t.Errorf("the first %d bytes pass as whole", end)
		}
	}
	if _, _, err := receive(key, bytes.NewReader(e.SealedRequest), Whole); !errors.Is(err, ErrKey) {
		t.Errorf("as the other form: %v", err)
	}
}

func TestRefusesChunksThatTheDraftForbids(t *testing.T) {
	key, public := newPair(X25519)
	for _, c := range []struct {
		size int
		last bool
		want error
	}{{0, false, ErrForged}, {MaxChunk + 1, false, ErrChunkTooLarge}, {MaxChunk + 1, true, ErrChunkTooLarge}} {
		sealer := must(public.NewSender()).Request
		sealed := sealer.AppendChunk(sealer.AppendChunk(nil, []byte("a"), false), make([]byte, c.size), c.last)
		if _, _, err := receive(key, bytes.NewReader(sealed), Chunked); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestEachSenderHasItsOwnMark(t *testing.T) {
	key, public := newPair(XWing)
	marks := map[[16]byte]bool{}
	for range 3 {
		sealed := must(io.ReadAll(must(public.NewSender()).Request.Finish(1)))
		for range 2 {
			receiver, _, err := receive(key, bytes.NewReader(sealed), Chunked)
			marks[must(receiver, err).Mark()] = true
		}
		// X25519 ignores this bit, so it would be a way round the marks.
		sealed[headerLen+1120-1] ^= 0x80
		if _, _, err := receive(key, bytes.NewReader(sealed), Chunked); !errors.Is(err, ErrKey) {
			t.Errorf("another spelling of the encapsulated key: %v", err)
		}
	}
	if len(marks) != 3 {
		t.Errorf("three requests have %d marks", len(marks))
	}
}

func FuzzOpen(f *testing.F) {
	e, key := draftExample()
	receiver, _, err := receive(key, bytes.NewReader(e.SealedRequest), Chunked)
	sender := Sender{responseSecret: must(receiver, err).responseSecret}
	f.Add([]byte(e.SealedRequest))
	f.Add([]byte(e.SealedResponse))
	f.Add([]byte(e.Config))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, plain, err := receive(key, bytes.NewReader(data), Chunked); !bytes.HasPrefix(e.Request, plain) || err == nil && len(plain) != len(e.Request) {
			t.Fatalf("a request opened as %x, %v", plain, err)
		}
		if response, err := sender.OpenResponse(bytes.NewReader(data), -1); err == nil {
			if plain, err := io.ReadAll(response); !bytes.HasPrefix(e.Response, plain) || err == nil && len(plain) != len(e.Response) {
				t.Fatalf("a response opened as %x, %v", plain, err)
			}
		}
		if public, err := ParseConfig(data); err == nil && public.id != data[0] {
			t.Fatal("the key has another identifier")
		}
	})
}

func BenchmarkRequest(b *testing.B) {
	for _, suite := range []Suite{XWing, X25519} {
		key, public := newPair(suite)
		for _, size := range []int{4 << 10, 32 << 10, 1 << 20} {
			b.Run(fmt.Sprint(suite, "/", size), func(b *testing.B) {
				plain := make([]byte, size)
				b.SetBytes(int64(size))
				b.ReportAllocs()
				for b.Loop() {
					message := must(public.NewSender()).Request.Finish(size, plain)
					receiver := must(Receive(message, int64(size), Chunked, func(byte) (*PrivateKey, error) { return key, nil }))
					must(receiver.Request.WriteTo(io.Discard))
					receiver.Request.Release()
				}
			})
		}
	}
}

func TestBufferedCountsOnlyWhatNeedsNoWait(t *testing.T) {
	key, public := newPair(X25519)
	sealer := must(public.NewSender()).Request
	first := sealer.AppendChunk(nil, []byte("first"), false)
	second := sealer.AppendChunk(nil, bytes.Repeat([]byte("2"), 100), false)
	for cut := range len(second) + 1 {
		source := io.MultiReader(bytes.NewReader(slices.Concat(first, second[:cut])), iotest.ErrReader(io.ErrNoProgress))
		plain := must(Receive(source, -1, Chunked, func(byte) (*PrivateKey, error) { return key, nil })).Request
		want := len("first")
		if cut == len(second) {
			want += 100
		}
		if got := plain.Buffered(); got != want {
			t.Fatalf("with %d bytes of the second chunk: %d, want %d", cut, got, want)
		}
		must(io.ReadFull(plain, make([]byte, want)))
	}
}
