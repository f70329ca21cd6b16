package person

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// hanRole is a set of parts that a Chinese character can play.
type hanRole uint16

const (
	surname      hanRole = 1 << iota
	clearSurname         // one that seldom starts another word
	givenChar            // common in given names
	grammar              // in no name
	anyHan
	doubleStart // starts a surname of two characters
	leadEnd     // ends one of nameLeads
	labelEnd    // ends a label, or links one to its value
)

var hanRoles = func() (table [words.HanCount]hanRole) {
	for r, members := range map[hanRole]string{
		clearSurname | surname: "王李张刘陈杨赵吴徐孙朱郭郑邓冯韩曹彭萧肖蔡潘袁蒋杜魏吕卢崔姜谭廖贾韦邹孟秦邱侯尹薛阎闫郝邵龚姚汪沈宋張劉陳楊趙吳孫鄭鄧馮韓蕭蔣呂盧譚",
		surname: `黄周胡高林何马罗梁谢唐许曾田董于余叶程苏丁任钟陆范金石夏付傅方白熊江段雷龙史陶黎贺顾毛万钱严覃武戴莫
			孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌
			毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳穆农司卓古吉缪简车项连芦麦褚
			娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬边卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝黃
			馬羅謝許葉蘇鍾陸`,
		givenChar: `伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉斌宇浩凯健俊帆旭宁龙林欣怡佳婷雪琳
			晶妍茜倩颖璐瑶慧莹洁梅兰菊凤云莲珍贞莉惠珠翠雅芝芸蓉薇菲蕾岚晓小志建国文德永海春秋冬东庆新亚立忠义兴
			良仁波贵福生元全胜学祥才发武利清飞富顺信子昌成康星光天达安岩茂进有坚彪博诚先敬震振壮思群豪心邦承乐绍
			功松善厚裕河哲江亮政谦亨奇之轮翰朗伯宏言若鸣朋梁栋维启克伦翔泽晨辰士家致树炎行时泰盛雄琛钧冠策腾楠榕
			风航弘轩涵梓萱诗雨彤睿昊然嘉瑞铭锋峰鑫毅阳悦琪琦瑜璇萌丹娇婉淑美爱月香素兵民金玮晴媛馨韵妮沐宸奕远坤
			洲鸿锦蕊瑾彦宜灵菁莎蓓虹露婧倩瑛凡恒晖钰铮骏驰哲豪洪权庚培忠旺祺泉森树根金宝贤礼智勤俭劲卫冰雯妙可诺
			若语依梦念恩熙皓煜烨楚柏逸澜一三四五六伟麗強軍傑偉華國慧婷`,
		grammar: words.HanGrammar,
	} {
		for _, c := range members {
			if scan.IsHan(c) {
				table[c-words.FirstHan] |= r
			}
		}
	}
	for _, double := range doubleSurnames {
		table[[]rune(double)[0]-words.FirstHan] |= doubleStart
	}
	for double := range japaneseSurnames {
		table[[]rune(double)[0]-words.FirstHan] |= doubleStart
	}
	for _, label := range slices.Concat(nameLabels, words.HanLabelLinks) {
		last, _ := utf8.DecodeLastRuneInString(label)
		table[last-words.FirstHan] |= labelEnd
	}
	for _, lead := range nameLeads {
		if last, _ := utf8.DecodeLastRuneInString(lead); scan.IsHan(last) {
			table[last-words.FirstHan] |= leadEnd
		}
	}
	return table
}()

var (
	doubleSurnames = strings.Fields("欧阳 司马 上官 诸葛 司徒 夏侯 皇甫 慕容 令狐 尉迟 公孙 长孙 宇文 端木 歐陽")
	nameLabels     = strings.Fields("姓名 名字 我叫 他叫 她叫 名叫 叫做 联系人 收件人 收货人 寄件人 发件人 负责人 申请人 持卡人 经办人 法人 户名 户主 患者 作者 签名 署名 聯絡人")
	nameLeads      = strings.Fields("我是 客户 用户 员工 同事 朋友 同学 学生 老师 经理 医生 律师 房东 老板 儿子 女儿 妻子 丈夫 老公 老婆 联系 通知 告诉 感谢 谢谢 给 找 跟 由 请 叫 和 与 、")
	nameTitles     = strings.Fields("先生 女士 小姐 老师 经理 医生 同学 教授 律师 主任 师傅 阿姨 博士 总 總")
	nameTrails     = strings.Fields("的电话 的手机 的身份证 的邮箱 的地址 的银行卡 的账号 的联系 电话 手机 身份证 ，电话 ，手机 ，身份证 ，男 ，女 （男 （女 住在 家住 表示 说")
	// surnameWords start with a surname and are no names.
	surnameWords = strings.Fields("王国 王子 孙子 李子 杨树 魏国 秦国 赵国 韩国 吴国 宋国 张家 陈年 张一 沈阳 韩文 韩元 汪洋")
	// notBeforeSurname makes another word of the character after it: 一张, 行李, 国王.
	notBeforeSurname = strings.Fields("一 两 三 四 五 几 这 那 每 多 主 紧 扩 夸 纸 开 行 国 女 帝 子 杜 白 北 南 唐")
)

// hanRoleAt returns the roles of the Chinese character at i of text, which are never none, or 0.
func hanRoleAt(text string, i int) hanRole {
	if r := words.HanRune(text, i); r != 0 {
		return hanRoles[r-words.FirstHan] | anyHan
	}
	return 0
}

func (s *pass) hanIs(i int, role hanRole) bool {
	return !s.Ended(i) && hanRoleAt(s.Text, i)&role != 0
}

func (s *pass) hanAt(i int) bool { return s.hanIs(i, anyHan) }

// plainHan reports whether the character at i is a Chinese one that follows another and starts no name.
func plainHan(text string, i int) bool {
	role := hanRoleAt(text, i)
	return role != 0 && role&(surname|doubleStart) == 0 && i >= words.HanSize && words.HanRune(text, i-words.HanSize) != 0
}

// chinese runs the rules that start at the character r at i, and returns the end of a finding or 0.
func (s *pass) chinese(i int, r rune) int {
	role := hanRoles[r-words.FirstHan]
	if role&doubleStart != 0 && s.SkipAny(i, doubleSurnames...) > i {
		return s.chineseName(i, i+2*words.HanSize, true)
	}
	if role&surname != 0 {
		return s.chineseName(i, i+words.HanSize, role&clearSurname != 0)
	}
	return 0
}

// chineseName judges the surname from start to given and the one or two characters after it.
func (s *pass) chineseName(start, given int, clear bool) int {
	if !clear && s.hanIs(start-words.HanSize, anyHan) && !s.hanIs(start-words.HanSize, labelEnd|leadEnd) {
		return 0
	}
	told := words.AfterHanLabel(s.Scanner, start, nameLabels) || (start == 0 && ascii.ContainsFold(s.Key, "name") || s.Follows(start, `name": "`, `name":"`, "name: ")) && s.hanIs(given, givenChar)
	end, usual := given, true // usual: every character is common in given names
	for end < given+2*words.HanSize && s.hanAt(end) && s.SkipAny(end, nameTitles...) == end && s.SkipAny(end, nameTrails...) == end {
		if !s.hanIs(end, givenChar) {
			closed := !s.hanAt(end+words.HanSize) || s.SkipAny(end+words.HanSize, nameTitles...) > end+words.HanSize ||
				s.SkipAny(end+words.HanSize, nameTrails...) > end+words.HanSize
			if s.hanIs(end, grammar) || end > given && !closed && (!told || !s.hanIs(end+words.HanSize, grammar)) {
				break
			}
			usual = false
		} else if s.hanIs(end, grammar) && s.hanAt(end+words.HanSize) {
			break
		}
		end += words.HanSize
	}
	titled := s.SkipAny(end, nameTitles...) > end
	trailed := s.SkipAny(end, nameTrails...) > end || s.mobileFollows(end)
	before, _ := s.RuneBefore(start)
	led := s.Follows(start, nameLeads...)
	open := !scan.IsHan(before) || led // nothing runs into the surname
	var found bool
	switch {
	case end == given:
		found = titled && (clear || open && !s.hanIs(start, grammar))
	case told:
		found = true
	case !s.Strict && lexicon.KeyOf(s.Text[start:end]).Kind()&lexicon.Famous != 0:
		return end
	case !usual:
		found = clear && open && (titled || trailed)
	case clear:
		found = !s.Follows(start, notBeforeSurname...) &&
			(titled || trailed || led || end-given > words.HanSize || !s.hanAt(end) || s.hanIs(end, grammar)) &&
			(s.SkipAny(start, surnameWords...) == start || end-given > words.HanSize && s.Has(given, "国"))
	default:
		found = open && (titled || trailed || led && end-given > words.HanSize)
	}
	if !found {
		return 0
	}
	s.Report(start, end, scan.Person, "chinese-name")
	return end
}

func (s *pass) mobileFollows(i int) bool {
	i = s.SkipAny(i, "，", " ", ",", "：", "（")
	return s.At(i) == '1' && s.Run(i, ascii.Digit, 12) == i+11
}
