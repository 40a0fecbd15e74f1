# Settings of the service, and of any command run with: sudo -u cookwala cookwala ...
# See /usr/share/doc/cookwala/docs/settings.md.

# The service can write nowhere else.
data: /var/lib/cookwala/data

# The flags of cookwala hub. After a change: systemctl restart cookwala
hub:
  # Serve phones on the home network; journalctl -u cookwala shows the pairing code.
  # lan: true
  # port: 7878
  # hardware: /etc/cookwala/wiring.json
  # altitude: 0
