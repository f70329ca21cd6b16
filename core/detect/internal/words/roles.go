package words

import (
	"strings"
	"sync"

	"tunic/core/detect/internal/lexicon"
)

// role is a set of parts that a word can play around a name or an address.
type role uint32

const (
	Function    role = 1 << iota // never part of a name
	Title                        // Dr, Mrs
	Particle                     // van, de: inside a name
	Generation                   // Jr
	Greeting                     // dear, thanks
	Human                        // patient, sister: a word for a person, and as a label a telling one
	ToPerson                     // ask, with: mostly followed by a person
	PersonVerb                   // said, lives: mostly follows a person
	Auxiliary                    // is, has
	ToThing                      // the, in: seldom followed by a person
	Thing                        // Inc, University, algorithm: makes the name before it a thing's
	PlacePrefix                  // San, Lake
	NameOwner                    // first, my, customer: whose name is a person's

	Street       // Street, Ave: ends a street's name in any case
	VagueStreet  // Park, Way: does so only with a capital
	StreetPrefix // rue, calle: starts a street's name
	StreetWord   // Straße, utca: stands between a street's name and its number
	Unit         // Apt, Suite
	PostBox      // PO, Postfach
	Direction
	ToAddress // address, lives: says that an address follows

	OpensAddress = StreetPrefix | Unit | PostBox
)

// roleTable is a hash table with linear probing, since every word of a text is looked up in it.
type roleTable [1 << 12]struct {
	key  lexicon.Key
	role role
}

func (t *roleTable) slot(key lexicon.Key) uint64 {
	i := uint64(key) * 0x9e3779b97f4a7c15 >> 52
	for t[i].key != key && t[i].role != 0 {
		i = (i + 1) % uint64(len(t))
	}
	return i
}

func (t *roleTable) Of(key lexicon.Key) role { return t[t.slot(key)].role }

var Roles = sync.OnceValue(func() *roleTable {
	t := new(roleTable)
	for r, list := range roleLists {
		for word := range strings.FieldsSeq(list) {
			key := lexicon.KeyOf(word)
			entry := &t[t.slot(key)]
			entry.key, entry.role = key, entry.role|r
		}
	}
	return t
})

var roleLists = map[role]string{
	Function: `a an the and or but nor if then else when while where which who whom whose what why how that this these those
		i me my mine we us our you your he him his she her it its they them their is am are was were be been being has have had
		do does did can could shall should would must might not no yes of in on at to for from by with without about as into
		over under after before between up down out off so than too very just also only all any each every some both here there
		now please thanks thank dear hi hello hey let get got see use via per und der die das ist ich et est les une que pt`,
	Title: `mr mrs ms miss mx dr prof professor doctor sir dame madam madame mme mlle monsieur herr frau señor señora señorita sra srta
		signor signora dott dottor rev reverend capt sgt lt judge nurse officer detective uncle aunt auntie grandma grandpa mevrouw dhr`,
	Particle:   `van von de der den del della di da dos das du la le bin binti ibn al el ter ten zu af y`,
	Generation: `jr sr ii iii iv`,
	Greeting: `dear hi hello hey thanks thx regards sincerely cheers congratulations congrats welcome birthday bye goodbye sorry hallo hola bonjour
		ciao liebe lieber cher chère estimado estimada querido querida`,
	Human: `patient customer client employee applicant candidate student tenant landlord buyer seller borrower lender payer payee
		beneficiary insured policyholder cardholder holder recipient sender passenger guest driver witness plaintiff defendant attorney
		lawyer physician prescriber surgeon dentist therapist teacher author authors maintainer reviewer assignee reporter signed attn contact
		friend colleague coworker boss manager supervisor assistant partner neighbor neighbour roommate wife husband spouse girlfriend
		boyfriend fiance fiancee mother father mom mum dad son daughter brother sister cousin nephew niece grandmother grandfather
		hubby buddy teammate classmate flatmate landlady grandson granddaughter
		kid child baby founder founders cofounder ceo cto cfo director engineer writer singer actor actress artist producer commenter
		surname firstname lastname fullname forename nickname vorname nachname nom prénom nombre apellido cognome`,
	ToPerson: `ask asked asking tell told telling call called calling email emailed text texted ping meet met meeting invite invited
		remind thank thanked contact contacted with by cc named said says starring featuring married marry visit help hired
		introduce introducing congratulate pay paid owe owes`,
	PersonVerb: `said says wrote writes asked asks told tells replied replies answered explained mentioned thinks thought believes wants
		wanted likes liked loves loved hates lives lived works worked moved died went came spent met called phoned emailed texted
		joined left agreed suggested noticed reported complained smiled laughed shouted whispered speaks speak spoke sings sang who whose
		alleges testified emails texts born married graduated studied bought paid owes feels felt knows knew decided began arrived`,
	Auxiliary: `is was has had will would can could and`,
	ToThing: `the a an this that in into near at on inside around across using use uses via import package type func class struct
		const var let def new return case extends implements interface enum module install run each every any no its`,
	Thing: `inc incorporated llc llp ltd limited corp corporation co company gmbh ag plc sa group holdings partners associates sons
		industries enterprises technologies systems solutions services software labs laboratories pharmaceuticals consulting capital
		bank insurance financial airlines motors foods media studios press publishing foundation institute university college school
		academy hospital clinic medical center centre health healthcare memorial museum library church cathedral hotel restaurant cafe
		stadium arena theatre theater airport station county city town island islands river valley bay beach falls springs heights
		street avenue road boulevard square bridge tower building award prize act orchestra project public license licence
		algorithm theorem lemma law equation distribution transform function method coefficient constant curve curves series sequence
		polynomial matrix filter tree graph code coding encoding cipher hash test tests syndrome disease effect principle paradox
		form reduction multiplication notation api sdk cli framework server database model`,
	PlacePrefix: `san santa santo são saint st los las fort ft lake mount mt port cape new north south east west`,
	NameOwner: `first last full given family middle maiden legal my his her your their preferred real birth contact holder
		owner person member user display`,

	Street: `street st avenue ave road rd boulevard blvd lane ln drive dr court ct parkway pkwy highway hwy terrace crescent
		freeway expressway turnpike mews`,
	VagueStreet: `way place pl square sq circle cir trail trl plaza alley loop row walk close grove gardens park hill hills heights
		ridge view crossing pike path run point bay cove creek glen green harbor harbour landing manor meadow meadows mill mills
		estate estates junction bypass causeway esplanade parade quay wharf rise vale village springs falls forest fork forks lake
		lakes mountain mountains orchard pass pines plains ranch rapids shore shores spur summit valley vista brook canyon cliff
		cliffs corner corners ferry flat flats ford gateway haven hollow inlet island isle knoll lodge mall motorway overpass
		passage prairie route skyway throughway tunnel viaduct ville wall wells broadway terr cres circus gate str`,
	StreetPrefix: `rue avenue av ave avda boulevard bd bvd chemin impasse allée quai cours route place via viale vicolo piazza piazzale
		corso strada largo calle avenida paseo plaza carrera camino carretera carrer ronda travesía rua travessa praça alameda
		estrada rodovia ul ulica aleja al os plac str bulevardul calea jalan jl ул улица проспект пр οδός λεωφόρος`,
	StreetWord: `straße strasse str weg gasse platz allee ring damm ufer straat laan plein gate gata gatan vei veien vej väg vägen
		gade allé katu tie u utca út útja tér körút krt rkp ulica ulice cesta náměstí třída sokak sok caddesi cad mah põik tee iela`,
	Unit:      `apt apartment suite ste unit flat floor fl room rm building bldg piso кв appartement wohnung`,
	PostBox:   `po p pobox post postbox postfach postbus postboks apartado psc cmr uss usns usnv uscgc apo fpo dpo corner`,
	Direction: `n s e w ne nw se sw north south east west northeast northwest southeast southwest`,
	ToAddress: `address addresses addr street live lives lived living reside resides residing residence resident located moved
		moving ship shipped shipping deliver delivered delivery mail mailed send sent meet office home house
		adresse anschrift wohne wohnt dirección domicilio indirizzo endereço adres habite vivo`,
}
