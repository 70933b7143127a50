# numbers:    [lowest, highest, step, whether a yes grows likelier ("rising") as the value grows]
# categories: three values, from the least likely to bring a yes to the most
# quantity:   a numeric target, from about 5 to 40, that grows with the first number
# Any change here changes the papers that a seed gives.
exam:
  - rows: parcels
    target: late
    meaning: whether the parcel arrived late
    numbers: {distance_km: [20, 400, 10, rising], drivers: [4, 24, 1, falling]}
    categories:
      service: [express, standard, economy]
      weather: [dry, rain, snow]
      area: [city, town, rural]
    quantity: transit_hours
  - rows: seed trays
    target: sprouted
    meaning: whether the seeds came up within a week
    numbers: {warmth_c: [8, 28, 1, rising], depth_mm: [4, 40, 2, falling]}
    categories:
      soil: [clay, sand, loam]
      watering: [rare, weekly, daily]
      place: [yard, porch, greenhouse]
    quantity: seedlings
  - rows: used bicycles
    target: sold
    meaning: whether the bicycle sold within a month
    numbers: {photos: [1, 20, 1, rising], price: [60, 400, 10, falling]}
    categories:
      condition: [worn, fair, good]
      season: [winter, autumn, spring]
      kind: [folding, road, city]
    quantity: enquiries
  - rows: bus journeys
    target: delayed
    meaning: whether the bus ran behind time
    numbers: {stops: [6, 36, 1, rising], bus_lane_km: [0, 20, 1, falling]}
    categories:
      time: [night, midday, morning]
      route: [ring, suburb, centre]
      roadworks: [none, minor, major]
    quantity: journey_minutes
  - rows: library loans
    target: overdue
    meaning: whether the book came back after its due date
    numbers: {pages: [100, 700, 20, rising], past_loans: [0, 30, 1, falling]}
    categories:
      reminder: [text, email, none]
      genre: [comic, novel, textbook]
      branch: [central, campus, mobile]
    quantity: days_kept
  - rows: laptops
    target: repaired
    meaning: whether the laptop needed a repair this year
    numbers: {age_months: [6, 72, 2, rising], padding_mm: [0, 20, 1, falling]}
    categories:
      use: [desk, mixed, travel]
      build: [metal, hybrid, plastic]
      workload: [light, medium, heavy]
    quantity: start_seconds
practice:
  - rows: market days
    target: sold_out
    meaning: whether a bread stall sold every loaf
    numbers: {visitors: [100, 900, 20, rising], loaves: [40, 140, 5, falling]}
    categories:
      day: [Monday, Friday, Saturday]
      sky: [rain, cloud, sun]
      pitch: [back, middle, gate]
    quantity: sales_per_hour
  - rows: hill walks
    target: finished
    meaning: whether the group reached the top
    numbers: {daylight_hours: [5, 20, 1, rising], climb_m: [200, 1200, 50, falling]}
    categories:
      path: [scree, grass, paved]
      wind: [gale, breeze, calm]
      group: [novice, mixed, expert]
    quantity: km_walked
  - rows: gym members
    target: renewed
    meaning: whether the member signed up for another year
    numbers: {months: [2, 48, 2, rising], travel_minutes: [4, 50, 2, falling]}
    categories:
      plan: [trial, basic, full]
      classes: [never, monthly, weekly]
      joined: [online, desk, referral]
    quantity: classes_taken
  - rows: table bookings
    target: cancelled
    meaning: whether the booking was called off
    numbers: {guests: [1, 18, 1, rising], deposit: [0, 100, 5, falling]}
    categories:
      booked: [today, this week, earlier]
      channel: [in person, phone, app]
      seat: [window, inside, terrace]
    quantity: dishes
