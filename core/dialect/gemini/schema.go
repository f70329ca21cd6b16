package gemini

import (
	"slices"
	"strings"
	"unicode"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// spellings returns a name in camel case and in snake case. The server takes both.
func spellings(name string) []string {
	var snake strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return slices.Compact([]string{name, snake.String()})
}

// get returns a member of a request in either spelling.
func get(object jsontree.Value, name string) jsontree.Value {
	for _, spelling := range spellings(name) {
		if value := object.Get(spelling); value.IsSet() {
			return value
		}
	}
	return jsontree.Value{}
}

func inBothSpellings[V dialect.Class | dialect.Rule | *dialect.Zone](table map[string]V) map[string]V {
	both := map[string]V{}
	for name, value := range table {
		for _, spelling := range spellings(name) {
			both[spelling] = value
		}
	}
	return both
}

// noSignature is what Gemini CLI sends with a call that came unsigned. Every
// conversation has the same, so it identifies none and seals nothing.
const noSignature = "skip_thought_signature_validator"

var schema = dialect.NewSchema(dialect.Schema{
	CamelCase: true,
	Roots: inBothSpellings(map[string]*dialect.Zone{
		"contents": nil, "content": nil, "requests": nil, "systemInstruction": nil, "tools": nil, "toolConfig": nil, "model": nil,
		"generationConfig": nil, "safetySettings": nil, "generateContentRequest": nil, "cachedContent": nil, "continuationToken": nil,
	}),
	Fields: inBothSpellings(dialect.Classify(map[dialect.Class]string{
		dialect.Structure: `candidates codeExecutionResult content contents executableCode fileData functionCall
			functionCallingConfig functionDeclarations functionResponse generationConfig inlineData parts safetyRatings
			safetySettings systemInstruction thinkingConfig toolCall toolConfig toolResponse tools usageMetadata
			mcpServers streamableHttpTransport googleSearch enterpriseWebSearch speechConfig voiceConfig replicatedVoiceConfig
			voiceConsentSignature multiSpeakerVoiceConfig speakerVoiceConfigs groundingMetadata searchEntryPoint`,
		dialect.Enum:       `role finishReason category threshold probability mode language outcome thinkingLevel taskType`,
		dialect.Name:       `model modelVersion mimeType responseMimeType cachedContent signature sdkBlob googleMapsWidgetContextToken`,
		dialect.OwnName:    `name`,
		dialect.Refers:     `toolName allowedFunctionNames`,
		dialect.Fetched:    `fileUri url excludeDomains`,
		dialect.Listed:     `allowedFunctionNames excludeDomains`,
		dialect.Parameters: `parameters parametersJsonSchema`,
		dialect.ID:         `id responseId`,
		dialect.Seal:       `thoughtSignature continuationToken`,
		dialect.Arguments:  `args response`,
		dialect.Payload:    `data voiceSampleAudio consentAudio`,
		dialect.Vector:     `embedding embeddings`,
		dialect.TokenList:  `logprobsResult`,
		dialect.Prose:      `text output content`,
		dialect.ForTheUser: `text`,
		dialect.Aside:      `groundingMetadata`,
		dialect.Foreign:    `functionResponse`,
		dialect.InCall:     `args`,
	})),
	Special: func(part jsontree.Value, name string) (dialect.Form, bool) {
		if (name == "thoughtSignature" || name == "thought_signature") && part.Get(name).Text() == noSignature {
			return dialect.Opaque, true
		}
		return dialect.Thought, name == "text" && part.Get("thought").IsSet()
	},
})

var sharedFields = inBothSpellings(dialect.Classify(map[dialect.Rule]string{
	dialect.ToolData: `args response parameters parametersJsonSchema responseSchema responseJsonSchema partMetadata`,
	dialect.Exact:    `model labels store requests generateContentRequest`,
	dialect.Stored:   `cachedContent fileUri fileSearch retrieval authConfig gcsUri generationOutputConfig modelArmorConfig routingConfig`,
	dialect.Fetcher:  `urlContext mcpServers`,
}))

func (vendor) Share(r *dialect.Request, rules dialect.SharedRules) *dialect.Refusal {
	r.Doc.Root().Get("store").Replace("false")
	return sharing.Check(r, rules)
}

var sharing = func() dialect.Sharing {
	folded := map[string]dialect.Rule{}
	for name, rule := range sharedFields {
		folded[strings.ToLower(name)] = rule
	}
	return dialect.Sharing{Fields: folded, Spelt: func(name string) bool { return sharedFields[name] != 0 }}
}()
