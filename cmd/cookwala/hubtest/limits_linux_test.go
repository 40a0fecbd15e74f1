package hubtest

import (
	"bufio"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var allLimits = flag.Bool("limits", false, "try every stated limit, at it and far over; otherwise only the cheap ones")

// mostPeakMiB is what any input may cost, well inside the cap that capped sets.
const mostPeakMiB = 768

// A fileLimit is a stated limit on a file, and a command that reads it as "file" or "-".
type fileLimit struct {
	name, command string
	input         input
	// most is taken, and one more is not. far is far over: either as much as the
	// limit on size allows, or 0 for a file of 16 GiB.
	most, far int
	// refusal is in the output when over the limit, and only then.
	refusal string
	// flaw is what is wrong at the limit, for an input that is made to be costly
	// and not to be sound. Without one, the command has to succeed there.
	flaw  string
	cheap bool
}

const (
	checkPrices = "market check file --currency EGP"
	prices      = "name,size,price\nrice,1 kg,2\n"
	tryOffers   = "rescue import file --dry-run --now 2026-11-09T09:00:00Z"
	offers      = "offer_id,donor_org,country,admin1,item,kg,storage,available_from,available_to\n"
	anOffer     = "of-%d,org:test.shop,EG,Cairo,Rice,5,ambient,2026-11-09T10:00:00Z,2026-11-09T18:00:00Z\n"
	aTrace      = "t,tempC\n0,92\n60,92\n"
	aCooklang   = "Boil @rice{200%g}.\n"
	aWebRecipe  = `{"@type":"Recipe","name":"Rice","recipeIngredient":["200 g rice"],"recipeInstructions":"Boil it."}`
	aBackup     = `{"kind":"CookwalaBackup","format":1,"files":[`
)

var fileLimits = []fileLimit{
	{name: "a document's size", command: "hash file", input: padded("{}"), most: 8 * miB, refusal: "limit of 8 MiB", cheap: true},
	{name: "a document's depth", command: "hash file", input: nested, most: 64, far: 4 * miB, refusal: "limit of 64 levels", cheap: true},
	{name: "a document's values", command: "validate --kind recipe file", input: commaList(`{"ingredients":[`, "0", "]}"), most: 250_000 - 2, far: 4_000_000, refusal: "limit of 250,000 values", flaw: "invalid recipe"},
	{name: "a recipe's objects", command: "dryrun file --device plain-hob", input: commaList(`{"ingredients":[`, "{}", "]}"), most: 250_000 - 1, far: 2_700_000, refusal: "limit of 250,000 values", flaw: "no steps"},
	{name: "a recipe's nodes", command: "dryrun file --device plain-hob", input: commaList(`{"process":{"nodes":[`, "{}", "]}}"), most: 2000, far: 200_000, refusal: "limit is 2,000 nodes", flaw: "not an operation"},
	{name: "a scenario's values", command: "cookbench --scenario ./file", input: commaList(`{"meals":[`, "0", "]}"), most: 250_000 - 2, far: 4_000_000, refusal: "limit of 250,000 values", flaw: "file:1:"},
	{name: "a list of facets", command: "constraints file --role grocer", input: commaList("[", "null", "]"), most: 250_000, far: 1_600_000, refusal: "limit of 250,000 values"},

	{name: "a ledger's size", command: "ledger verify file", input: padded(`{"events":[]}`), most: 8 * miB, refusal: "limit of 8 MiB", flaw: "no_events"},
	{name: "a ledger's events", command: "ledger verify file", input: commaList(`{"events":[`, "0", "]}"), most: 50_000, far: 4_000_000, refusal: "limit of 50,000 events", flaw: "malformed_event"},

	{name: "a trace's size", command: "envelope simmer file", input: padded(aTrace), most: 8 * miB, refusal: "limit of 8 MiB"},
	{name: "a trace's readings", command: "envelope simmer file", input: commaList("[", `{"t":0,"tempC":92}`, "]"), most: 250_000, far: 440_000, refusal: "limit of 250,000 values"},
	{name: "a trace's cells", command: "envelope simmer file", input: repeated("", ",", "\n"), most: 100_000, far: 8_000_000, refusal: "limit of 100,000 cells", flaw: "neither JSON nor a table", cheap: true},

	{name: "an import's size", command: "import file", input: padded(aWebRecipe), most: 8 * miB, refusal: "limit of 8 MiB"},
	{name: "an import's ingredients", command: "import file", input: repeated("Mix ", "@food%d{} ", "\n"), most: 300, far: 500_000, refusal: "limit of 300 ingredients"},
	{name: "an import's steps", command: "import file", input: repeated(aCooklang, "\nStir.\n", ""), most: 500 - 1, far: 1_000_000, refusal: "500 steps"},
	{name: "an import's values", command: "import file", input: commaList("[", "0", "]"), most: 100_000, far: 4_000_000, refusal: "100,000 values", flaw: "no recipe found"},

	{name: "a sheet's size", command: checkPrices, input: padded(prices), most: 64 * miB, refusal: "limit of 64 MiB"},
	{name: "a sheet's size, in Windows-1252", command: checkPrices, input: repeated(prices, "# "+strings.Repeat("\x80 ", 510)+"\r\n", ""), most: 64*kiB - 1, refusal: "limit of 64 MiB"},
	{name: "a sheet's line", command: checkPrices, input: repeated(prices, " ", "\n"), most: 64*kiB - 1, far: 60 * miB, refusal: "limit of 64 KiB"},
	{name: "a sheet's columns", command: checkPrices, input: repeated("name,size,price\nrice,1 kg,2\n", ",", "\n"), most: 256 - 1, far: 60_000, refusal: "limit of 256 cells", cheap: true},
	{name: "a sheet's row over many lines", command: checkPrices, input: repeated(prices+`"`, `"`+strings.Repeat(",", 200)+"\"\n", "\"\n"), most: 1, far: 300_000, refusal: "limit of 256 cells|quote is not closed"},
	{name: "a sheet's rows", command: tryOffers, input: repeated(offers, anOffer, ""), most: 250_000, far: 700_000, refusal: "limit of 250000 rows"},
	{name: "a shop's products", command: checkPrices, input: repeated("name,size,price\n", "rice %d,1 kg,2\n", ""), most: 10_000, far: 3_000_000, refusal: "may have 10000 products"},
	{name: "a workbook unpacked", command: checkPrices, input: priceWorkbook("xl/media/image1.png", repeated("", strings.Repeat("\x00", miB), "")), most: 255, far: 2048, refusal: "limit of 256 MiB"},
	{name: "a workbook's part", command: checkPrices, input: priceWorkbook("docProps/app.xml", padded("<Properties/>")), most: 8 * miB, far: 200 * miB, refusal: "limit of 8 MiB"},
	{name: "a workbook's row", command: checkPrices, input: priceWorkbook(sheetPart, repeated(sheetHead+"<row><c><v>", " ", "</v></c></row>"+sheetTail)), most: 8*miB - 25, far: 250 * miB, refusal: "limit of 8 MiB"},
	{name: "a workbook's texts", command: checkPrices, input: priceWorkbook(textsPart, repeated(textsHead, "<si/>", "</sst>")), most: 2_000_000 - 5, far: 50_000_000, refusal: "limit of 2000000 different texts"},

	{name: "a backup's files", command: "restore file", input: zipped("manifest.json", commaList(aBackup, "{}", "]}"), nil), most: 250_000, far: 22_000_000, refusal: "limit is 250000", flaw: "not a name"},
	{name: "a backup's manifest", command: "restore file", input: zipped("manifest.json", padded(aBackup+"]}"), nil), most: 64 * miB, far: 2048 * miB, refusal: "limit of 64 MiB", flaw: "it has no"},
	{name: "a bundle's manifest", command: "catalog load file", input: zipped("v1/manifest.json", padded("{}"), nil), most: 8 * miB, far: 2048 * miB, refusal: "limit of 8192 KiB", flaw: "manifest"},

	{name: "a text message", command: "sms -", input: repeated("HELP", " ", ""), most: 1600 - 4, refusal: "limit of 1600 characters", cheap: true},
	{name: "a credential", command: "credential show file", input: repeated("", "a", "~"), most: 64*kiB - 1, refusal: "limit of 64 KiB", flaw: "JWT", cheap: true},
	{name: "a file of certificates", command: "status --hub https://hub.example --ca file", input: padded(""), most: 4 * miB, refusal: "limit of 4096 KiB", flaw: "holds no certificate", cheap: true},
}

// TestFileLimits holds each command to a stated limit, with its memory capped.
// To try them all, and see what each costs:
//
//	go test ./cmd/cookwala/hubtest -run Limits -limits -v
func TestFileLimits(t *testing.T) {
	for _, l := range fileLimits {
		if !l.cheap && !*allLimits {
			continue
		}
		t.Run(l.name, func(t *testing.T) {
			refusal := regexp.MustCompile(l.refusal)
			out, code := l.try(t, l.most)
			if refusal.MatchString(out) || l.flaw == "" && code != 0 || !strings.Contains(out, l.flaw) {
				t.Errorf("at the limit: exit code %d and\n%.600s", code, out)
			}
			for _, n := range []int{l.most + 1, l.far} {
				if out, code := l.try(t, n); code != 1 || !refusal.MatchString(out) {
					t.Errorf("with %d: exit code %d, want 1 and %q in\n%.600s", n, code, l.refusal, out)
				}
			}
		})
	}
}

func (l fileLimit) try(t *testing.T, n int) (output string, exitCode int) {
	t.Helper()
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "file"))
	must(t, err)
	defer file.Close()
	if n == 0 {
		must(t, file.Truncate(16<<30)) // which takes no room on disk
	} else {
		w := bufio.NewWriterSize(file, 64*kiB)
		l.input(w, n)
		must(t, w.Flush())
	}
	_, err = file.Seek(0, io.SeekStart)
	must(t, err)

	cmd := capped(t, dir, strings.Fields(l.command)...)
	cmd.Stdin = file
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	// Linux starts a child's peak at its parent's.
	var own syscall.Rusage
	must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
	used, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if used.Maxrss > max(mostPeakMiB*kiB, own.Maxrss) {
		t.Errorf("with %d: a peak of %d MiB, want at most %d", n, used.Maxrss/kiB, mostPeakMiB)
	}
	t.Logf("with %d: %d MiB, %.2f s of CPU", n, used.Maxrss/kiB, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return string(out), cmd.ProcessState.ExitCode()
}

// capped is the program in a folder of its own, with 1 GiB for its data.
func capped(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	program, err := build()
	must(t, err)
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 1048576 && exec "$0" "$@"`, program}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "COOKWALA_DATA="+filepath.Join(dir, "data"), "TMPDIR="+dir)
	return cmd
}
