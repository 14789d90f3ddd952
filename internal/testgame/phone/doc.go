// Package phone is a testbed for the Android back end: the real adb server and
// the real adbd, Android's shell and toybox, and stand-ins for Android's own
// commands with a game behind them. It runs on Linux.
//
//	func TestSomething(t *testing.T) {
//		if phone.Isolate(t) {
//			return
//		}
//		p := phone.Start(t, phone.Options{Game: spec})
//		p.Answer("dumpsys battery", "...")
//		// run midwatch with p.Env(), or open p.Phone
//	}
//
// adbd gives anyone a shell, so it runs only inside private namespaces, behind a
// filter that denies it vsock. .ci/phone-parts fetches the programs.
package phone

// Package is the name under which the game is installed.
const Package = "com.example.game"
