"""The routes of web applications. Like every link, they are worked out when a query asks for them."""
