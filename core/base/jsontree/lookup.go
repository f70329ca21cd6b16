package jsontree

import "sync"

// wideObject is the number of members past which a search is remembered. Callers
// ask an object about its type for each value in it, which would be quadratic.
const wideObject = 64

// lookups holds the results of searches in a document's wide objects.
type lookups struct {
	mu   sync.Mutex
	keys map[lookup]int32
}

type lookup struct {
	object int32
	name   string
}

// Get returns an object's member.
func (v Value) Get(name string) Value {
	if v.Kind() != Object {
		return Value{}
	}
	key, done := v.findKey(name, wideObject)
	if !done {
		key = v.doc.lookups.findKey(v, name)
	}
	if key == 0 || v.doc.nodes[key+1].removed {
		return Value{}
	}
	return Value{v.doc, key + 1}
}

// findKey returns the index of a key, or 0. It gives up after limit members.
func (v Value) findKey(name string, limit int) (key int32, done bool) {
	nodes := v.doc.nodes
	for key = v.index + 1; key < nodes[v.index].next; key = nodes[key+1].next {
		if limit--; limit < 0 {
			return 0, false
		}
		if k := &nodes[key]; (!k.plainKey || int(k.end-k.start) == len(name)+2) && (Value{v.doc, key}).Text() == name {
			return key, true
		}
	}
	return 0, true
}

func (l *lookups) findKey(object Value, name string) int32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	key, known := l.keys[lookup{object.index, name}]
	if !known {
		key, _ = object.findKey(name, MaxValues)
		l.keys[lookup{object.index, name}] = key
	}
	return key
}
