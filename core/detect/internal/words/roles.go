package words

import (
	"sync"

	"tunic/core/detect/internal/lexicon"
)

// role is a set of parts that a word can play in or around an address.
type role uint32

const (
	Function    role = 1 << iota // never part of a name
	Title                        // Dr, Mrs
	Particle                     // van, de: inside a name
	PlacePrefix                  // San, Lake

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

// Roles returns the table of each word's roles.
var Roles = sync.OnceValue(func() *lexicon.Roles[role] { return lexicon.NewRoles(roleLists) })

var roleLists = map[role]string{
	Function: `a an the and or but nor if then else when while where which who whom whose what why how that this these those
		i me my mine we us our you your he him his she her it its they them their is am are was were be been being has have had
		do does did can could shall should would must might not no yes of in on at to for from by with without about as into
		over under after before between up down out off so than too very just also only all any each every some both here there
		now please thanks thank dear hi hello hey let get got see use via per und der die das ist ich et est les une que pt`,
	Title: `mr mrs ms miss mx dr prof professor doctor sir dame madam madame mme mlle monsieur herr frau señor señora señorita sra srta
		signor signora dott dottor rev reverend capt sgt lt judge nurse officer detective uncle aunt auntie grandma grandpa mevrouw dhr`,
	Particle:    `van von de der den del della di da dos das du la le bin binti ibn al el ter ten zu af y`,
	PlacePrefix: `san santa santo são saint st los las fort ft lake mount mt port cape new north south east west`,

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
