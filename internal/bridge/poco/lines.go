package poco

import (
	"regexp"
	"strings"
	"sync"
)

const (
	unityTime = `(?:\d[\d:.TZ-]+\|\w+\|)?`
	cocosTag  = `(?:\[LUA-print\] |cocos2d: |(?:D/ ?)?JS: )*`
	endpoint  = `[\da-fA-F:.\[\]]+:\d+`
	float     = `-?\d+\.\d{6}`
)

// OwnLines match the whole lines that the SDK prints when all is well. What it
// says of its own failures is left in the log, and so is what a game might well print too.
// They are compiled when first needed, which most runs are spared.
var OwnLines = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		lines(unityTime,
			`Tcp server started and listening at \d+`,
			`TCP client `+endpoint+` has (?:dis)?connected\.`, `Client : `+endpoint+` --> \d+`,
			// The stack that Unity prints under each of those.
			`(?:PocoManager|TcpServer\.AsyncTcpServer):\w+ ?\(.*`,
			`UnityEngine\.Debug:Log ?\([Oo]bject\)`, `UnityEngine\.(?:StackTraceUtility|DebugLogHandler|Logger):\w+ ?\(.*`,
			`\(Filename: \S*Runtime/Export/Debug\S* Line: \d+\)`, ``,
			`System\.Net\.(?:Sockets\.\w+|\w*AsyncResult)[:/]\S.*\)`,
			`System\.Threading\.(?:_?ThreadPool\w+|ExecutionContext):[\w.]+ ?\(.*\)`),
		lines(`(?:\[[\d.:\- ]+\])*`, `PocoLog: Warning: Poco SDK module loaded\.`),
		lines(cocosTag,
			// Lua
			`\[poco\] (?:server listens on tcp://\S+|new client accepted\s.*|client disconnect)`,
			// JavaScript and Creator, which also echo each request and reply
			`try starting wss\.\.`, `JS: (?:server booted!|connection gone!|\[object Object\])`,
			`Network on(?:ServerUp|Connection|Message|Disconnection)\.\.\.`,
			`\{\s*(?:"jsonrpc":"2\.0",)?"?id"?: ?["']`+idPrefix+`\d+["'].*`,
			// C++, for each node of a debug build
			`enter create other thread`, `childrenCount:\d+`, `nodename:: .*`, `rotation[XY]: `+float,
			`(?:pos|Size|scale|skew|anchorPoint): `+float+`, `+float, `x: `+float+`, y:`+float+`, z:`+float,
			`zOrders: global: `+float+`, local: `+float, `-{43}`,
			`type: (?:Unknown|Layer|LayerColor|MenuItem|Scene|AtlasNode|Label|LabelTTF|LableBMFont|Sprite|SpriteBatchNode|Scale9Sprite|`+
				`Guide|GuideTouchNode|Slider|ProgressTimer|ClippingNode|TextField|Image|Button|Control)`),
	}
})

func lines(prefix string, forms ...string) *regexp.Regexp {
	return regexp.MustCompile(`^` + prefix + `(?:` + strings.Join(forms, "|") + `)\s*$`)
}
