package pass

import "time"

// The relay's routes for passes.
const (
	CardPath = "/card"   // GET, with no credential
	DrawPath = "/passes" // POST, with the tenant's token
	TabPath  = "/tab"    // POST, with the tab's secret
)

// Media types.
const (
	CardType     = "application/vnd.tunic.card"
	RequestType  = "application/private-token-amortized-batch-request"
	ResponseType = "application/private-token-amortized-batch-response"
	DepositType  = "application/vnd.tunic.passes"
	BalanceType  = "application/vnd.tunic.balance"
)

// Fields.
const (
	// DayField names the day that a batch is for. The request's own byte of the
	// key's id is too short to tell four days apart.
	DayField = "Tunic-Day"
	// CrowdField comes with the card: how many tenants drew today's passes.
	CrowdField = "Tunic-Crowd"
	// CostField comes with an answer on a tab: what the request cost.
	CostField = "Tunic-Cost"
)

// Codes of the refusals that a sidecar acts on.
const (
	CodeAllowanceDrawn = "allowance_drawn"
	CodeSpent          = "pass_spent"
	CodeNoTab          = "unknown_tab"
	CodeTabShort       = "tab_short"
)

const (
	// TabPrefix starts a tab's secret, and so tells it from a tenant's token.
	TabPrefix = "tunic-tab-"
	// TabIdle is how long the relay keeps a tab that is not used.
	TabIdle = 30 * time.Minute
	// MaxDeposit bounds the passes of one deposit, which are all of one day.
	MaxDeposit = BatchSize
	// MaxAllowance bounds a tenant's passes for one day.
	MaxAllowance = 256 * BatchSize
	// Reserve is what a tab must hold for the answer, in estimated tokens.
	Reserve = 8 << 10
)

// Reserved is what the relay holds back for an answer that has cost so much so far.
func Reserved(answerTokens int) int { return (answerTokens/Reserve + 1) * Reserve }
