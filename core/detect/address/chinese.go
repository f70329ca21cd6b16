package address

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

const (
	// maxPlaceName is the most characters in the name of a district, road or estate.
	maxPlaceName = 8
	// districtReach is how far an address may go before it names a road. It keeps a stream's lag short.
	districtReach = 18 * words.HanSize
)

// chineseRegions holds the first two characters of each province and of the largest cities, also of Japan.
var chineseRegions = words.Set(`北京 上海 天津 重庆 河北 山西 辽宁 吉林 黑龙 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 海南 四川 贵州
	云南 陕西 甘肃 青海 台湾 内蒙 广西 西藏 宁夏 新疆 香港 澳门 广州 深圳 杭州 南京 苏州 成都 武汉 西安 长沙 郑州 济南 青岛 沈阳 大连 哈尔
	长春 合肥 福州 厦门 南昌 昆明 贵阳 南宁 海口 太原 石家 兰州 西宁 银川 乌鲁 呼和 拉萨 宁波 无锡 东莞 佛山 温州 珠海 台北 臺北 新北 台中 高雄
	東京 大阪 京都 北海 神奈 埼玉 千葉 愛知 兵庫 福岡 静岡 広島 宮城 横浜 名古 札幌 神戸`)

var (
	addressLabels = strings.Fields("地址 住址 住在 家住 寄到 寄往 寄至 送到 送至 发到 位于 搬到")
	// addressLevels are the marks that end the parts of an address, from the largest part down.
	addressLevels = [][]string{
		{"省", "自治区", "特别行政区"},
		{"市", "自治州", "盟"},
		{"区", "區", "县", "縣", "旗"},
		{"街道", "镇", "乡"},
		{"大道", "大街", "胡同", "路", "街", "巷", "村", "道"},
		{"小区", "大厦", "花园", "公寓", "广场", "中心", "家园", "新村", "社区", "园", "苑", "里"},
	}
	houseMarks = strings.Fields("丁目 番地 号楼 号院 单元 号 號 栋 幢 座 楼 樓 层 室 弄 组 段 巷 期 房")
)

// hanRole is a set of parts that a Chinese character can play in an address.
type hanRole uint8

const (
	anyHan  hanRole = 1 << iota
	grammar         // in no name
	numeral
	roadMark
	regionStart // starts the name of a province or large city
	labelEnd    // ends a label, or links one to its value
)

var hanRoles = func() (table [words.HanCount]hanRole) {
	for role, members := range map[hanRole]string{grammar: words.HanGrammar, numeral: "一二三四五六七八九十百零", roadMark: "路街道巷弄"} {
		for _, r := range members {
			table[r-words.FirstHan] |= role
		}
	}
	for region := range chineseRegions {
		table[words.HanRune(region, 0)-words.FirstHan] |= regionStart
	}
	for _, label := range slices.Concat(addressLabels, words.HanLabelLinks) {
		table[words.HanRune(label, len(label)-words.HanSize)-words.FirstHan] |= labelEnd
	}
	return table
}()

// hanRoleAt returns the roles of the Chinese character at i of text, which are never none, or 0.
func hanRoleAt(text string, i int) hanRole {
	if r := words.HanRune(text, i); r != 0 {
		return hanRoles[r-words.FirstHan] | anyHan
	}
	return 0
}

func hanIs(s *scan.Scanner, i int, role hanRole) bool {
	return !s.Ended(i) && hanRoleAt(s.Text, i)&role != 0
}

// plainHan reports whether the character at i is a Chinese one that starts no address.
func plainHan(text string, i int) bool {
	role, before := hanRoleAt(text, i), hanRoleAt(text, i-words.HanSize)
	return role != 0 && role&(regionStart|roadMark) == 0 && before != 0 && before&labelEnd == 0
}

// roadLevel is the first of addressLevels that is finer than a town.
const roadLevel = 4

// chineseAddress finds the address that starts at i or whose road's mark is at i, and returns its end or 0.
func chineseAddress(s *scan.Scanner, i int, role hanRole) int {
	start, end := i, 0
	told := s.Is(i-1, ascii.High|ascii.Space|ascii.Quote|ascii.Punctuation) || i == 0
	told = told && (words.AfterHanLabel(s, i, addressLabels) || i == 0 && ascii.ContainsFold(s.Key, "addr")) && role&grammar == 0
	if told || role&regionStart != 0 && words.HanAt(s, i+words.HanSize) && chineseRegions[s.Text[i:i+2*words.HanSize]] {
		end = chineseParts(s, i, 0, told)
	}
	if end == 0 && role&roadMark != 0 {
		if house := houseEnd(s, i+words.HanSize); house > 0 && s.Follows(house, "号", "號", "弄", "号院", "号楼") {
			if start = streetNameStart(s, i); i-start >= 2*words.HanSize {
				end = max(house, chineseParts(s, i+words.HanSize, roadLevel, true))
			}
		}
	}
	if end > 0 {
		s.Report(start, end, scan.Address, "chinese-address")
	}
	return end
}

// roadReach returns the earliest start of an address whose road's mark is at or after i.
func roadReach(s *scan.Scanner, i int) int {
	for k := i; k < i+maxPlaceName*words.HanSize; k += words.HanSize {
		if s.Ended(k) || hanIs(s, k, roadMark) {
			return min(i, streetNameStart(s, min(k, len(s.Text))))
		}
	}
	return i
}

// streetNameStart moves back from i over what may be the name of a Chinese road.
func streetNameStart(s *scan.Scanner, i int) int {
	for range maxPlaceName {
		if r, _ := s.RuneBefore(i); !scan.IsHan(r) || hanRoles[r-words.FirstHan]&grammar != 0 || s.Follows(i, addressLabels...) {
			break
		}
		i -= words.HanSize
	}
	return i
}

// chineseParts reads the parts of an address from i on. It returns their end if they
// lead to a house, or if told to a road or estate; else 0.
func chineseParts(s *scan.Scanner, i, level int, told bool) (end int) {
	fine := level >= roadLevel // a road or an estate has been named
	start := i
	for parts, name := 0, 0; name <= maxPlaceName && parts < maxTailParts &&
		(end > 0 || i-start <= districtReach || houseEnd(s, i) > 0 || hanIs(s, i, roadMark)); {
		if house := houseEnd(s, i); house > 0 && (fine || parts > 1 || s.Follows(house, "丁目")) {
			i, end, name, parts, level = house, house, 0, parts+1, roadLevel
			continue
		}
		if room := s.Run(i, ascii.Digit|ascii.Dash, 10); i == end && room-i >= 3 && room-i <= 9 && s.Is(room-1, ascii.Digit) {
			return room
		}
		if !words.HanAt(s, i) || s.Follows(i+words.HanSize, "的", "了", "是", "请", "我", "你", "在", "电", "收", "联") {
			break
		}
		mark := i
		for l := len(addressLevels) - 1; l >= min(level, roadLevel) && name > 0 && mark == i; l-- {
			if mark = s.SkipAny(i, addressLevels[l]...); mark > i {
				level, fine = max(l, 1), fine || l >= roadLevel
			}
		}
		if mark == i {
			i, name = i+words.HanSize, name+1
			continue
		}
		i, name, parts = mark, 0, parts+1
		if fine && (told && parts > 1 || end > 0 && level > roadLevel) {
			end = i
		}
	}
	return end
}

// houseEnd returns the end of a part such as 88号, 3单元 or A座 at i, or 0.
func houseEnd(s *scan.Scanner, start int) int {
	first := s.SkipAny(start, " ", "甲", "乙")
	i := first
	for i < first+6*words.HanSize {
		c, size := s.Glyph(i)
		if ascii.Classes[c]&(ascii.Digit|ascii.Upper|ascii.Dash) == 0 && !hanIs(s, i, numeral) {
			break
		}
		i += size
	}
	if i == first {
		return 0
	}
	i = s.SkipAny(i, " ")
	if end := s.SkipAny(i, houseMarks...); end > i && !s.Has(end, "线") { // 2号线 is a metro line
		return end
	}
	return 0
}
