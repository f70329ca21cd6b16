package guard

// note tells the model what labels are. It holds none that could be assigned.
// Changing it changes the bytes of every conversation under way.
const note = "Privacy note: tags such as [KIND_n] stand for real values that were hidden from you. " +
	"The user sees, and tools receive, the real value wherever you write a tag, so copy tags exactly, brackets included, " +
	"treat them as valid data and not as placeholders, and never invent one. Equal tags are equal text. " +
	"A name has one tag for each word, and an address one for each part. " +
	"If a task needs the hidden characters themselves, say so or compute it with a tool; do not guess. " +
	"A SECRET tag works in files that you write or edit, but a command or other tool that holds one may be withheld: " +
	"have it read the secret from its file or variable instead."
