package tagger

import (
	"sync"

	"tunic/core/detect/internal/lexicon"
)

// role is a set of parts that a word can play around a name. The model weighs them, and so
// learns of a rare word, or of one in another language, what it learns of the others in its list.
type role uint32

const (
	function role = 1 << iota // starts no name
	title
	particle // inside a person's name
	link     // inside an organisation's name
	generation
	greeting
	human
	technical // a word for a person that in code means a program
	nameWord
	personalName
	nameOwner
	toPerson
	personVerb
	auxiliary
	article
	toPlace
	keyword
	organisation
	site
	eponym
	thingLabel
	placePrefix
	calendar
	conjunction
)

// startsNothing reports whether a word with these roles starts no name, even with a capital. Per and Can may.
func (r role) startsNothing(key lexicon.Key) bool {
	return r&title != 0 || r&function != 0 && key.Kind()&lexicon.Given == 0
}

var roles = sync.OnceValue(func() *lexicon.Roles[role] { return lexicon.NewRoles(roleLists) })

// The model was fitted to these lists, so they are not those of package words.
var roleLists = map[role]string{
	function: `a an the and or but nor if then else when while where which who whom whose what why how that this these those
		i me my mine we us our you your he him his she her it its they them their is am are was were be been being has have had
		do does did can could shall should would must might not no yes of in on at to for from by with without about as into
		over under after before between up down out off so than too very just also only all any each every some both here there
		now please thanks thank dear hi hello hey let get got use via und der die das ist ich wir sie ein eine für mit
		et est les une que nous vous elle dans pour avec pt rt`,
	title: `mr mrs ms miss mx dr prof professor doctor sir madam madame mme mlle monsieur maître docteur herr herrn frau señor señora
		señorita sra srta signor signora dott dottor dottoressa reverend capt sgt judge nurse officer detective constable
		uncle aunt auntie grandma grandpa oma opa onkel tante mevrouw dhr messrs`,
	particle:   `van von de der den del della di da dos das du la le bin binti bint ibn al el ter ten zu af y d`,
	link:       `of for the für des`,
	generation: `jr sr ii iii iv`,
	greeting: `dear hi hello hey thanks thx regards sincerely cheers congratulations congrats welcome birthday bye goodbye sorry
		wishes best faithfully truly yours warmly love morning hallo hola bonjour salut merci cordialement amicalement salutations
		ciao liebe lieber danke grüße grüßen gruß cher chère estimado estimada querido querida saludos atentamente saluti groeten`,
	human: `patient pt customer client employee applicant applicants candidate student tenant landlord buyer seller borrower lender payer payee
		beneficiary insured policyholder cardholder holder recipient sender passenger guest driver witness plaintiff defendant attorney
		claimant appellant respondent petitioner counsel solicitor barrister prosecutor victim suspect accused
		lawyer physician prescriber surgeon dentist therapist teacher author authors maintainer reviewer assignee reporter signed attn contact
		friend colleague coworker boss manager supervisor assistant partner neighbor neighbour roommate wife husband spouse girlfriend
		boyfriend fiance fiancee mother father mom mum dad son daughter brother sister cousin nephew niece grandmother grandfather
		hubby buddy teammate classmate flatmate landlady grandson granddaughter ex bf gf guy girl boy man woman lady attendee attendees
		kid child baby founder founders cofounder ceo cto cfo director engineer writer singer actor actress artist producer commenter
		president chairman minister senator governor mayor coach spokesman spokeswoman captain guardian
		patientin kunde kundin mitarbeiter mitarbeiterin kollege kollegin freund freundin mutter vater sohn tochter bruder schwester
		ehemann ehefrau chef chefin trainer präsident bürgermeister sprecher sprecherin geschäftsführer vorsitzende vorsitzender autor
		regisseur mieter vermieter kläger klägerin anwalt ansprechpartner leiter direktor schauspieler
		ami amie collègue mère père fils fille frère sœur soeur mari épouse époux femme voisin voisine directeur directrice ministre maire
		auteur réalisateur avocat locataire requérant entraîneur écrivain acteur actrice
		paciente cliente amigo amiga madre padre hijo hija hermano hermana esposa esposo médico paziente moglie marito`,
	technical:    `client driver assistant child writer manager sender producer user display actor holder reporter guest candidate supervisor`,
	nameWord:     `name names nom nombre nome naam navn namn имя`,
	personalName: `surname firstname lastname fullname forename vorname nachname familienname prénom apellido apellidos cognome фамилия`,
	nameOwner:    `first last full given family middle maiden legal my his her your their preferred real birth owner person member user display`,
	toPerson: `ask asked asking tell told telling call called calling email emailed text texted ping meet met meeting invite invited
		remind thank thanked contacted with by cc named starring featuring married marry visit help hired
		introduce introducing congratulate pay paid owe owes avec par selon chez mit laut con según`,
	personVerb: `said says wrote writes asked asks told tells replied replies answered explained mentioned thinks thought believes wants
		wanted likes liked loves loved hates lives lived works worked moved died went came spent met called phoned emailed texted
		joined left agreed suggested noticed reported complained smiled laughed shouted whispered speaks spoke sings sang who whose
		alleges testified born married graduated studied bought owes feels felt knows knew decided began arrived argued submitted
		sagte sagt erklärte erklärt meinte meint betonte schrieb schreibt fragte wohnt arbeitet starb geboren heiratete
		dit déclaré explique écrit habite travaille née mort épousa affirme raconte dijo explicó sier forteller mener`,
	auxiliary: `is was has had will would can could ist war hat hatte wird wurde est était avait fut`,
	article: `the a an this these each every any its der die das dem den des ein eine einen einem einer eines im am zum zur beim vom
		diese dieser dieses keine seine ihre meine unsere le la les l un une du au aux ce cette el los las una il`,
	toPlace: `in into near at inside around across from nach aus bei à en dans vers près`,
	keyword: `using use uses via import package type func fn class struct trait impl const var let def new return returns case extends
		implements interface enum module install public private static final throws raise except instanceof typeof keyof as unknown`,
	organisation: `inc incorporated llc llp ltd limited corp corporation co company gmbh ag kg plc sa sarl sas bv group holdings partners
		associates sons industries enterprises technologies systems solutions services software labs laboratories pharmaceuticals
		consulting capital bank insurance financial airlines motors foods media studios press publishing foundation institute university
		college school academy hospital clinic center centre healthcare museum library church council ministry department agency
		committee commission association society union party club fc court orchestra universität institut université société banque`,
	site: `cathedral hotel restaurant cafe stadium arena theatre theater airport station county city town village district province region
		island islands river valley bay beach falls springs heights street avenue road boulevard square bridge tower building park prison
		straße platz stadt rue ville`,
	eponym: `award prize act license licence algorithm theorem lemma law equation distribution transform function method coefficient
		constant curve curves series sequence polynomial matrix filter tree graph code coding encoding cipher hash test syndrome disease
		effect principle paradox form reduction multiplication notation api sdk cli framework server database model shuffle distance
		catheter optimizer optimiser lymphoma palsy scale score index rule formula inequality approximation
		scoring alignment decomposition iteration estimator heuristic solver`,
	thingLabel:  `city state country town company organization organisation employer location brand product font model type title status`,
	placePrefix: `san santa santo são saint st los las fort ft lake mount mt port cape new north south east west`,
	calendar: `january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday`,
	conjunction: `and or und oder et ou og och`,
}
