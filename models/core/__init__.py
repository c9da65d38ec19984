"""What every other package of models uses: settings, examples, devices and saved weights."""
