package phone

import "fmt"

// cannedAnswers is what a healthy phone at rest prints.
func cannedAnswers(api int) map[string]string {
	return map[string]string{

		"getprop ro.build.version.sdk":        fmt.Sprintln(api),
		"getprop sys.boot_completed":          "1\n",
		"cmd package resolve-activity":        "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n" + Package + "/.Main$Game\n",
		"pm path " + Package:                  "package:/data/app/" + Package + "/base.apk\n",
		"dumpsys package " + Package:          "Packages:\n  Package [" + Package + "] (1f):\n    versionCode=142 minSdk=26 targetSdk=35\n    versionName=1.4.2\n",
		"wm dismiss-keyguard":                 "",
		"dumpsys SurfaceFlinger --display-id": "Display 4600000000000000001 (HWC display 0): port=0 pnpId=AAA displayName=\"panel\"\n",
		"dumpsys battery": "Current Battery Service state:\n  AC powered: false\n  USB powered: true\n  Wireless powered: false\n" +
			"  Charge counter: 3600000\n  status: 2\n  health: 2\n  present: true\n  level: 90\n  scale: 100\n  voltage: 4200\n  temperature: 300\n",
		"dumpsys thermalservice": "IsStatusOverride: false\nThermal Status: 0\nHAL Ready: true\n",
		"dumpsys meminfo":        "App Summary\n        TOTAL   250000   240000     4000        0\n           TOTAL PSS:   250000            TOTAL RSS:   300000\n",
		"df":                     "Filesystem 1K-blocks Used Available Use% Mounted on\n/dev/block/dm-5 110000000 50000000 60000000 46% /data\n",
	}
}
