package console

func (c *Console) followPages() []page {
	return []page{{pattern: "GET /catalogs", who: viewers, serve: c.followedCatalogs}}
}

func (c *Console) followedCatalogs(v *visit) error {
	list, err := c.Hub.Catalogs.List(v.Context())
	if err != nil {
		return err
	}
	return v.show("follow", v.T("Catalogs"), list)
}
