package dialect

// ServerIdentity are root fields with which OpenRouter, Azure and other compatible
// servers name the user or link requests.
var ServerIdentity = []string{"session_id", "trace", "user_id", "user_security_context"}
