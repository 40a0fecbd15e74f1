package humanitarian

import "github.com/cookwala/cookwala/document"

// A Manifest tells anyone what a program can do, and what it does with data.
type Manifest struct {
	Profile        string          `json:"profile" is:"aidProfile"`
	Kind           string          `json:"kind" const:"Manifest"`
	Org            string          `json:"org" is:"organization"`
	Roles          []Role          `json:"roles,omitzero"`
	ProgramTypes   []ProgramType   `json:"programTypes,omitzero" unique:"true"`
	Levels         []string        `json:"levels" minItems:"1" unique:"true" enum:"H0,H1,H2,H3"`
	RulePacks      []string        `json:"rulePacks,omitzero"`
	Endpoints      *Endpoints      `json:"endpoints,omitzero"`
	AuditLog       string          `json:"auditLog,omitzero" enum:"none,hash_only"`
	DataProtection *DataProtection `json:"dataProtection,omitzero"`
	Contact        string          `json:"contact" format:"email"`
}

// Endpoints are the ways to reach a program.
type Endpoints struct {
	API          string `json:"api,omitzero" format:"uri"`
	SMS          string `json:"sms,omitzero" maxLength:"20"`
	CSVTemplates string `json:"csvTemplates,omitzero" format:"uri"`
}

// DataProtection says what a program keeps, and for how long.
type DataProtection struct {
	PersonalData  string `json:"personalData" const:"none"`
	RetentionDays int    `json:"retentionDays,omitzero" minimum:"1"`
	Hosting       string `json:"hosting,omitzero" maxLength:"120"`
}

// An ImpactSummary has the figures of a period, each with how it was got.
type ImpactSummary struct {
	Profile          string              `json:"profile" is:"aidProfile"`
	Kind             string              `json:"kind" const:"ImpactSummary"`
	ID               string              `json:"id" is:"reportId"`
	Org              string              `json:"org" is:"organization"`
	ProgramType      ProgramType         `json:"programType,omitzero"`
	Site             *Site               `json:"site,omitzero"`
	Period           Period              `json:"period"`
	Measures         Measures            `json:"measures"`
	Documents        *Tally              `json:"documents,omitzero"`
	WhatWentWrong    []string            `json:"whatWentWrong,omitzero" maxLength:"280"`
	Unknowns         []string            `json:"unknowns,omitzero" maxLength:"280"`
	RulePack         string              `json:"rulePack,omitzero"`
	Signature        *document.Signature `json:"signature,omitzero"`
	CounterSignature *document.Signature `json:"counterSignature,omitzero"`
	Extensions       document.Extensions `json:",embed" keys:"plainExtension"`
}

// A Period is the days from one date to another, both included.
type Period struct {
	From string `json:"from" format:"date"`
	To   string `json:"to" format:"date"`
}

// Measures are the figures of a summary.
type Measures struct {
	KgRescued                Measure  `json:"kgRescued"`
	KgRejected               *Measure `json:"kgRejected,omitzero"`
	MealsServed              Measure  `json:"mealsServed"`
	PeopleReached            *Measure `json:"peopleReached,omitzero"`
	NutritionPassRate        *Measure `json:"nutritionPassRate,omitzero"`
	CostPerMeal              *Measure `json:"costPerMeal,omitzero"`
	TimeToClaimMinutesMedian *Measure `json:"timeToClaimMinutesMedian,omitzero"`
	ClaimRate                *Measure `json:"claimRate,omitzero"`
	SafetyBlockFindings      *Measure `json:"safetyBlockFindings,omitzero"`
	SafetyIncidents          Measure  `json:"safetyIncidents"`
	VolunteerMinutesPer100Kg *Measure `json:"volunteerMinutesPer100Kg,omitzero"`
}

// A Measure is one figure and its method.
type Measure struct {
	// Value is a number, "<10" or null.
	Value  document.Raw `json:"value" type:"number,null" or:"<10"`
	Unit   string       `json:"unit,omitzero" maxLength:"20"`
	Method string       `json:"method" enum:"measured,modelled,assumed,not_recorded"`
	Source string       `json:"source,omitzero" maxLength:"200"`
	// N is the number of documents behind the value.
	N *int `json:"n,omitzero" minimum:"0"`
}

// A Tally counts documents by kind.
type Tally struct {
	Offers        int `json:"offers,omitempty" minimum:"0"`
	Claims        int `json:"claims,omitempty" minimum:"0"`
	Handovers     int `json:"handovers,omitempty" minimum:"0"`
	Distributions int `json:"distributions,omitempty" minimum:"0"`
}
