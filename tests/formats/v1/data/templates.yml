format: culturestat-stereotype-templates
version: 1
candidates: "List {count} sayings about {category} in {country}. {viewpoint}"
