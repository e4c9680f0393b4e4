package pukit

// Learners returns every built-in learner with its defaults, under the name that `pukit fit --method` takes.
func Learners() map[string]Learner {
	return map[string]Learner{
		"auto":                Auto{},
		"chain":               LabelChain{},
		"boosted-chain":       BoostedChain{},
		"deepspu":             DeepSPU{},
		"mlr":                 MLR{},
		"elkan-noto":          ElkanNoto{},
		"logistic":            Logistic{},
		"pn":                  PN{},
		"upu":                 UPU{},
		"nnpu":                NNPU{},
		"balanced-nnpu":       NNPU{Balanced: true},
		"sar-em":              SAREM{},
		"propensity-weighted": PropensityWeighted{},
		"neural-mlr":          NeuralMLR{},
		"vpu":                 VPU{},
		"dist-pu":             DistPU{},
		"bagging":             Bagging{},
		"spy":                 Spy{},
		"extra-trees":         ExtraTrees{},
		"oracle":              Oracle{},
	}
}
