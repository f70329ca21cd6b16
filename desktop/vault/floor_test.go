package vault

import (
	"os"
	"testing"

	"tunic/test/testenv"
)

func TestAVersion1FloorOpens(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS("testdata/floor-v1")))
	if floor, err := readFloor(dir); floor != 2000 || err != nil {
		t.Errorf("the floor is %d, %v", floor, err)
	}
}
