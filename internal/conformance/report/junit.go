package report

import "encoding/xml"

type (
	junitCounts struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Skipped  int `xml:"skipped,attr"`
	}
	junitRun struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string     `xml:"name,attr"`
		Class   string     `xml:"classname,attr"`
		Failure *junitNote `xml:"failure"`
		Skipped *junitNote `xml:"skipped"`
	}
	junitNote struct {
		Message string `xml:"message,attr"`
	}
)

func (n Counts) junit() junitCounts { return junitCounts{n.Total, n.Failed, n.Unsupported + n.Skipped} }

// JUnit returns the run as the XML that CI services display. That has no word
// for unsupported, so such a case is skipped, with a message that says which.
func (r Run) JUnit() ([]byte, error) {
	run := junitRun{junitCounts: r.Counts().junit()}
	for _, s := range r.Suites {
		suite := junitSuite{Name: s.Name, junitCounts: s.Counts().junit()}
		for _, c := range s.Cases {
			out := junitCase{Name: c.ID, Class: s.Name}
			switch c.Outcome {
			case Passed:
			case Unsupported, Skipped:
				out.Skipped = &junitNote{string(c.Outcome) + ": " + c.Detail}
			default:
				out.Failure = &junitNote{c.Detail}
			}
			suite.Cases = append(suite.Cases, out)
		}
		run.Suites = append(run.Suites, suite)
	}
	data, err := xml.MarshalIndent(run, "", "  ")
	if err != nil {
		return nil, err
	}
	return []byte(xml.Header + string(data) + "\n"), nil
}
