package labels

import (
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
)

// Users keep vectors made from these stand-ins, so no later release may change them.
func TestVersion1StandInsInEmbeddings(t *testing.T) {
	d := newDesk(t)
	d.config.EmbeddingKey = func() ([]byte, error) { return []byte("an embedding key"), nil }
	d.restart()
	d.post("/v1/embeddings", `{"model":"m","input":"Write to ada@example.org"}`, mock.Reply{})
	wantText(t, gjson.GetBytes(d.model.Last(t).Body, "input").Str, "Write to [EMAIL_xw5gyrhugipq7]")
}
