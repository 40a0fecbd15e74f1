package views

import (
	"fmt"
	"html/template"
)

// icons are strokes on a grid of 24.
var icons = map[string]string{
	"pot":         "M4 11h16v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3zM2 11h20M9 7c-1-1 1-2 0-3M15 7c-1-1 1-2 0-3",
	"book":        "M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12M9 7h6",
	"jar":         "M8 3h8v3H8zM8 6 6 9v10a2 2 0 0 0 2 2h8a2 2 0 0 0 2-2V9l-2-3M6 12h12M6 17h12",
	"more":        "M4 7h16M4 12h16M4 17h16",
	"home":        "m3 11 9-8 9 8M6 9v11h12V9",
	"stop":        "M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8",
	"pause":       "M9 5v14M15 5v14",
	"play":        "m8 5 11 7-11 7z",
	"check":       "m5 13 4 4L19 7",
	"cross":       "M6 6l12 12M18 6 6 18",
	"plus":        "M12 5v14M5 12h14",
	"warning":     "M12 4 2 20h20zM12 10v4M12 17v.1",
	"info":        "M12 3a9 9 0 1 0 .01 0M12 11v5M12 8v.1",
	"timer":       "M12 6a7.5 7.5 0 1 0 .01 0M12 10v4l2 1M9 3h6",
	"clock":       "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
	"thermometer": "M10 14V5a2 2 0 0 1 4 0v9a4 4 0 1 1-4 0M12 9v8",
	"person":      "M12 4a4 4 0 1 0 .01 0M4 21a8 6 0 0 1 16 0",
	"robot":       "M5 8h14v11H5zM12 8V4M9 13v1M15 13v1M2 12v3M22 12v3",
	"search":      "M10.5 4a6.5 6.5 0 1 0 .01 0M16 16l5 5",
	"download":    "M12 4v11M7 11l5 5 5-5M5 20h14",
	"print":       "M7 8V3h10v5M7 17H4V8h16v9h-3M7 14h10v7H7z",
	"bell":        "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
	"phone":       "M7 3h10v18H7zM11 18h2",
	"wrench":      "M20 6l-3 3-2-2 3-3a5 5 0 0 0-6 6l-8 8 2 2 8-8a5 5 0 0 0 6-6",
	"chart":       "M4 4v16h16M7 15l4-6 3 3 5-6",
	"shield":      "M12 3 5 6v6c0 4 3 7 7 9 4-2 7-5 7-9V6zM9 12l2 2 4-4",
	"flask":       "M9 3h6M10 3v6l-5 10a1.4 1.4 0 0 0 1 2h12a1.4 1.4 0 0 0 1-2L14 9V3M8 15h8",
	"trash":       "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
	"link":        "M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3M16 13l3-3a3.5 3.5 0 0 0-5-5l-3 3",
	"crate":       "M3 10h18l-2 10H5zM8 10l3-6M16 10l-3-6M9 14v2M15 14v2",
	"bowl":        "M3 12h18a9 8 0 0 1-18 0M9 8c-1-1 1-2 0-3M15 8c-1-1 1-2 0-3",
	"truck":       "M5 17H2V6h12v11H9M14 9h4l4 4v4h-3M7 15a2 2 0 1 0 .01 0M17 15a2 2 0 1 0 .01 0",
	"building":    "M4 21V4h11v17M15 10h5v11M2 21h20M8 8h3M8 12h3M8 16h3",
	"upload":      "M12 16V5M7 9l5-5 5 5M5 20h14",
	"message":     "M4 5h16v11H9l-5 4z",
	"next":        "m9 5 7 7-7 7",
	"back":        "m15 5-7 7 7 7",
}

// icon is decoration: the words beside it say the same.
func icon(name string) (template.HTML, error) {
	strokes, ok := icons[name]
	if !ok {
		return "", fmt.Errorf("no icon is called %q", name)
	}
	return template.HTML(`<svg class="icon icon-` + name + `" viewBox="0 0 24 24" aria-hidden="true"><path d="` + strokes + `"/></svg>`), nil
}
