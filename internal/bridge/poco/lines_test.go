package poco_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/bridge/poco"
)

func TestOwnLines(t *testing.T) {
	for own, text := range map[bool]string{
		true: `Client : 127.0.0.1:40112 --> 71
2027-01-05T21:00:00.000Z|0x7f|TCP client [::1]:40112 has disconnected.
UnityEngine.Debug:Log (object)
PocoManager:server_Received(Object, TcpDatagramReceivedEventArgs)
System.Threading._ThreadPoolWaitCallback:PerformWaitCallback()
(Filename: ./Runtime/Export/Debug/Debug.bindings.h Line: 35)
[2027.01.05-21.00.00:000][  0]PocoLog: Warning: Poco SDK module loaded.
[LUA-print] [poco] new client accepted	127.0.0.1	nil
JS: Network onMessage...
JS: connection gone!
JS: {"jsonrpc":"2.0","id":"midwatch-3","method":"Dump","params":[false]}
{"id":"midwatch-3","jsonrpc":"2.0","result":{"name":"<- Purchase Error"}}
cocos2d: nodename:: Purchase
pos: 0.500000, -1.250000`,
		false: `Client : Purchase --> 200
Crash!!!
Caught fatal signal - signo:11 code:1
Client : 127.0.0.1:40112 --> 71 Crash!!!
NullReferenceException: Object reference not set to an instance of an object
Shop:Buy (int) (at Assets/Shop.cs:12)
UnityEngine.Debug:LogError (object)
System.Net.Sockets.SocketException: Connection refused (111)
Tcp server bind to port 5001 Failed!
JS: {"jsonrpc":"2.0","id":"7","method":"Purchase"}
[LUA-print] LUA ERROR: poco/poco_manager.lua:12: attempt to index nil
type: Purchase
tag: 3
visible: 1
start server
connection gone!
pos: 3, 4`,
	} {
		for line := range strings.SplitSeq(text, "\n") {
			if slices.ContainsFunc(poco.OwnLines(), func(re *regexp.Regexp) bool { return re.MatchString(line) }) != own {
				t.Errorf("%q: want own = %v", line, own)
			}
		}
	}
}
