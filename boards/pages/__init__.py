"""The public site: board pages, player pages and embeds. All are async views on the lean handler."""
